package dev.once.internal.inbox;

import dev.once.internal.database.Database;
import dev.once.internal.database.Failures;
import dev.once.internal.definition.ConsumerDefinition;
import dev.once.internal.envelope.Partition;
import dev.once.internal.position.Broker;
import dev.once.internal.position.Checkpoint;
import dev.once.internal.position.Checkpoints;
import dev.once.internal.position.Position;
import dev.once.internal.position.Positioner;
import dev.once.internal.position.Standing;
import dev.once.internal.position.Trouble;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;

/** Keeps an instance in step with Kafka and the database: it places partitions, and notices when either changes under them. */
final class Keeper {
    private static final Duration LOOK_TIMEOUT = Duration.ofSeconds(6);
    private static final long PLACE_AGAIN_NANOS = Duration.ofMillis(500).toNanos();

    private final ConsumerDefinition consumer;
    private final Backlogs backlogs;
    private final Gate gate;
    private final Broker broker;
    private final Database database;
    private final Checkpoints checkpoints;
    private final Positioner positioner;
    private final Probe kafkaProbe = new Probe();
    private final Probe databaseProbe = new Probe();
    private final Map<Partition, Long> truncations = new ConcurrentHashMap<>();
    private volatile Map<Partition, Long> ends = Map.of();
    private volatile Map<Partition, Checkpoint> standing = Map.of();
    private volatile List<Trouble> blocked = List.of();
    private volatile Set<TopicPartition> refused = Set.of();
    private Set<TopicPartition> lastUnplaced = Set.of();
    private long lastPlacing;

    Keeper(
            ConsumerDefinition consumer,
            Backlogs backlogs,
            Gate gate,
            Broker broker,
            Database database,
            Positioner positioner) {
        this.consumer = consumer;
        this.backlogs = backlogs;
        this.gate = gate;
        this.broker = broker;
        this.database = database;
        this.checkpoints = new Checkpoints(database.jdbc(), consumer.name());
        this.positioner = positioner;
    }

    /** Notices a topic that is gone, or has been made again. */
    void lookAtKafka() {
        kafkaProbe.run(() -> {
            List<Position> before = backlogs.done();
            Map<Partition, Long> now = broker.readableEnds(broker.partitions(consumer.topics()));
            ends = now;
            for (Position done : before) {
                if (!now.containsKey(done.partition())) {
                    backlogs.displace(done.partition());
                }
            }
        });
    }

    /** Notices an operator's word, and a database that has lost what this instance committed. */
    void lookAtDatabase() {
        databaseProbe.run(() -> {
            List<Position> before = backlogs.done();
            Standing now = database.call(LOOK_TIMEOUT, checkpoints::read);
            standing = now.checkpoints();
            gate.follow(now);
            backlogs.skip(now.checkpoints().values());
            for (Position done : before) {
                Checkpoint checkpoint = now.checkpoints().get(done.partition());
                if (checkpoint == null || checkpoint.next() < done.offset()) {
                    backlogs.displace(done.partition());
                }
            }
        });
    }

    /** Looks at both now, unless one is away and would keep the caller waiting. */
    void lookAgain() {
        if (kafkaProbe.failure() == null && databaseProbe.failure() == null) {
            lookAtKafka();
            lookAtDatabase();
        }
    }

    void noteTruncation(Position end) {
        truncations.put(end.partition(), end.offset());
    }

    void place() {
        Set<TopicPartition> unplaced = backlogs.unplaced();
        if (unplaced.isEmpty()) {
            blocked = List.of();
        }
        boolean triedLately = unplaced.equals(lastUnplaced) && System.nanoTime() - lastPlacing < PLACE_AGAIN_NANOS;
        if (unplaced.isEmpty() || triedLately) {
            return;
        }
        lastUnplaced = unplaced;
        try {
            for (Partition partition : List.copyOf(truncations.keySet())) {
                if (unplaced.contains(partition.inKafka())) {
                    database.run(() ->
                            checkpoints.markTruncated(partition, truncations.getOrDefault(partition, Long.MAX_VALUE)));
                    truncations.remove(partition);
                }
            }
            Positioner.Placement placement = positioner.place(unplaced, backlogs.reached());
            placement.starts().forEach(backlogs::place);
            refused = Set.copyOf(placement.blocked().keySet());
            blocked = List.copyOf(new HashSet<>(placement.blocked().values()));
        } catch (RuntimeException | Error e) {
            blocked = List.of(Trouble.of(
                    Trouble.Kind.RETRYING,
                    "%s cannot find where to read %s: %s. It goes on trying."
                            .formatted(consumer.name(), unplaced, Failures.name(e))));
        }
        lastPlacing = System.nanoTime();
    }

    /** Whether each assigned partition flows, or is known to be unable to. */
    boolean hasPlacedAll() {
        return refused.containsAll(backlogs.unplaced());
    }

    boolean hasLookedAround() {
        return kafkaProbe.hasAnswered() && databaseProbe.hasAnswered();
    }

    /** For each partition of the consumer, on any instance, the offsets that are not yet applied. At most a second old. */
    List<PartitionLag> lag() {
        Map<Partition, Checkpoint> known = standing;
        List<PartitionLag> lag = new ArrayList<>();
        ends.forEach((partition, end) -> {
            Checkpoint checkpoint = known.get(partition);
            lag.add(new PartitionLag(partition, checkpoint == null ? 0 : checkpoint.next(), end));
        });
        return lag;
    }

    List<Trouble> troubles() {
        List<Trouble> troubles = new ArrayList<>(blocked);
        String databaseFailure = databaseProbe.failure();
        if (databaseFailure != null) {
            troubles.add(Trouble.of(
                    Trouble.Kind.DATABASE,
                    "%s is waiting for the database: %s. It goes on by itself."
                            .formatted(consumer.name(), databaseFailure)));
        }
        String kafkaFailure = kafkaProbe.failure();
        if (kafkaFailure != null) {
            troubles.add(Trouble.of(
                    Trouble.Kind.KAFKA,
                    "%s is waiting for the Kafka broker: %s. It goes on by itself."
                            .formatted(consumer.name(), kafkaFailure)));
        } else if (kafkaProbe.hasAnswered()) {
            Set<Partition> partitions = ends.keySet();
            consumer.topics().stream()
                    .filter(topic -> partitions.stream()
                            .noneMatch(partition -> partition.topic().equals(topic)))
                    .forEach(topic -> troubles.add(Trouble.of(
                            Trouble.Kind.TOPIC_MISSING,
                            "%s is waiting: the topic %s does not exist. Create it, and reading starts by itself."
                                    .formatted(consumer.name(), topic))));
        }
        return troubles;
    }
}
