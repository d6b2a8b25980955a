package dev.once.internal.inbox;

import dev.once.internal.batch.Applier;
import dev.once.internal.batch.Interruption;
import dev.once.internal.batch.Tally;
import dev.once.internal.database.Database;
import dev.once.internal.definition.ConsumerDefinition;
import dev.once.internal.envelope.RecordReader;
import dev.once.internal.ledger.Pruner;
import dev.once.internal.parking.ParkedPages;
import dev.once.internal.parking.ParkedPages.Extent;
import dev.once.internal.parking.ParkingWrites;
import dev.once.internal.parking.Selection;
import dev.once.internal.position.Broker;
import dev.once.internal.position.Checkpoints;
import dev.once.internal.position.ConsumerLock;
import dev.once.internal.position.Positioner;
import dev.once.internal.position.Trouble;
import dev.once.internal.position.Troubles;
import dev.once.internal.repair.History;
import dev.once.internal.repair.Rebuilder;
import dev.once.internal.repair.Redriver;
import dev.once.internal.repair.Repairs;
import dev.once.internal.repair.Replayer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One consumer on this instance: its parts, wired together, and what can be asked of it. */
public final class RunningConsumer {
    private static final Logger LOG = LoggerFactory.getLogger(RunningConsumer.class);
    private static final Duration SECOND = Duration.ofSeconds(1);

    private final ConsumerDefinition definition;
    private final ConsumerSettings settings;
    private final String group;
    private final Database database;
    private final Map<String, Object> kafkaConfig;
    private final RecordReader reader;
    private final ConsumerMeters meters;
    private final Applier applier;
    private final Redriver redriver;
    private final Repairs repairs;
    private final Broker broker;
    private final Backlogs backlogs;
    private final Gate gate;
    private final Keeper keeper;
    private final Membership membership;
    private final Checkpoints checkpoints;
    private final Troubles shared;
    private volatile @Nullable Threads threads;
    private volatile Extent parked = new Extent(0, 0, 0, Duration.ZERO);
    private volatile boolean checkedForRestore;
    private List<Trouble> reported = List.of();

    RunningConsumer(ConsumerDefinition definition, ConsumerSettings settings, Surroundings around) {
        String name = definition.name();
        group = Objects.requireNonNullElse(settings.group(), name);
        this.definition = definition;
        this.settings = settings;
        database = around.database();
        BatchLimits limits = BatchLimits.of(settings.batchSize(), around.heapShare());
        kafkaConfig = KafkaConfig.of(around.kafkaConfig(), name, group, limits);
        reader = new RecordReader(definition, settings.reading(), around.mapper());
        meters = new ConsumerMeters(around.meters(), name);
        applier = new Applier(definition, reader, database, limits.records(), settings.timeout(), meters);
        redriver = new Redriver(name, applier, database);
        broker = new Broker(kafkaConfig);
        History history = new History(definition, kafkaConfig, broker, database);
        repairs = new Repairs(
                redriver,
                new Replayer(history, applier, redriver),
                new Rebuilder(definition, reader, history, database, settings.timeout()),
                history);
        backlogs = new Backlogs(name, limits);
        gate = new Gate(name, settings);
        keeper = new Keeper(
                definition,
                backlogs,
                gate,
                broker,
                database,
                new Positioner(name, group, settings.start(), broker, database, restored -> {
                    new ParkingWrites(database.jdbc(), name).doubtAll();
                    around.events().publishEvent(restored);
                }));
        membership = new Membership(
                name,
                () -> new Poller(
                        kafkaConfig, definition.topics(), backlogs, applier::readAhead, keeper::noteTruncation));
        checkpoints = new Checkpoints(database.jdbc(), name);
        shared = new Troubles(database.jdbc(), name);
        meters.watch(this);
    }

    public ConsumerDefinition definition() {
        return definition;
    }

    public RecordReader reader() {
        return reader;
    }

    public Repairs repairs() {
        return repairs;
    }

    /** What this instance has done since it started. */
    public Tally tally() {
        return meters.tally();
    }

    /** Asks Kafka and the database. */
    public List<PartitionLag> currentLag() {
        keeper.lookAgain();
        return keeper.lag();
    }

    /** About a second old. */
    public List<PartitionLag> lag() {
        return keeper.lag();
    }

    /** A few seconds old. */
    public Extent parked() {
        return parked;
    }

    /** Everything that keeps this instance from consuming. It is healthy if there is nothing. */
    public List<Trouble> troubles() {
        if (threads == null) {
            return List.of(Trouble.of(Trouble.Kind.STOPPED, definition.name() + " is not running."));
        }
        List<Trouble> troubles = new ArrayList<>(keeper.troubles());
        Stream.of(gate.trouble(), membership.trouble(), redriver.trouble())
                .filter(Objects::nonNull)
                .forEach(troubles::add);
        troubles.addAll(backlogs.troubles(settings.timeout()));
        if (troubles.isEmpty()
                && !(keeper.hasLookedAround()
                        && membership.hasJoined()
                        && backlogs.unplaced().isEmpty())) {
            troubles.add(Trouble.of(Trouble.Kind.STARTING, definition.name() + " is joining its Kafka group."));
        }
        return troubles;
    }

    /** The troubles of all instances. */
    public List<Trouble> troublesEverywhere() {
        return Stream.concat(troubles().stream(), database.call(shared::ofOtherInstances).stream())
                .distinct()
                .toList();
    }

    /** Stops or starts the consumer on every instance. No batch begins after a pause has returned. */
    public void setPaused(boolean paused) {
        database.run(() -> checkpoints.setPaused(paused));
        keeper.lookAtDatabase();
    }

    /** Accepts the gaps, and parks the events that partitions are stuck on. Returns those troubles. */
    public List<Trouble> skip(boolean execute) {
        List<Trouble> skippable = troublesEverywhere().stream()
                .filter(trouble -> trouble.partition() != null)
                .toList();
        for (Trouble trouble : execute ? skippable : List.<Trouble>of()) {
            var partition = Objects.requireNonNull(trouble.partition());
            // Long enough to outwait the attempt that holds the checkpoint.
            database.call(settings.timeout().multipliedBy(12), () -> {
                if (trouble.kind() == Trouble.Kind.GAP) {
                    checkpoints.acceptGap(partition, trouble.from(), trouble.to());
                } else {
                    checkpoints.markSkip(partition, trouble.from());
                }
                return true;
            });
        }
        return skippable;
    }

    /** Whether the group's offsets have been compared with the checkpoints since the start, where they can be. */
    boolean hasCheckedForRestore() {
        checkedForRestore = checkedForRestore || (membership.hasJoined() && keeper.hasPlacedAll());
        return checkedForRestore;
    }

    String group() {
        return group;
    }

    void start() {
        Threads started = new Threads(definition.name());
        threads = started;
        for (int i = 0; i < settings.concurrency(); i++) {
            started.work(new Worker(definition.name(), backlogs, applier, redriver, gate, started::isWorking));
        }
        started.poll(() -> membership.run(started::isPolling));
        started.every(Duration.ofMillis(20), keeper::place);
        started.every(SECOND, keeper::lookAtKafka);
        started.every(SECOND, keeper::lookAtDatabase);
        started.every(SECOND, this::shareTroubles);
        started.every(Duration.ofSeconds(3), this::countParked);
        started.every(SECOND, () -> whileOpen(() -> redriver.retryWaiting(started::isWorking)));
        started.every(Duration.ofSeconds(5), () -> whileOpen(() -> redriver.releaseAll(started::isWorking)));
        if (settings.retention() != null) {
            Pruner pruner = new Pruner(
                    database,
                    new ConsumerLock(database.jdbc(), definition.name()),
                    definition.name(),
                    settings.retention());
            started.every(pruner.interval(), () -> pruner.sweep(started::isWorking));
        }
    }

    /** Lets the batches under way commit, reports their offsets, and leaves the group. */
    void stop() {
        Threads running = threads;
        threads = null;
        if (running != null) {
            running.stop(settings.timeout());
            broker.close();
        }
    }

    private void whileOpen(Runnable handling) {
        try {
            if (gate.isOpen()) {
                handling.run();
            }
        } catch (Interruption paused) {
            LOG.debug("Consumer {} leaves its parked records for now", definition.name(), paused);
        } catch (Error e) {
            gate.stop(e);
        }
    }

    private void countParked() {
        parked = database.call(() -> new ParkedPages(database.jdbc(), definition.name()).extent(Selection.ALL));
        gate.parkedIs(parked);
    }

    private void shareTroubles() {
        if (threads == null) {
            return;
        }
        List<Trouble> before = reported;
        List<Trouble> now = troubles().stream()
                .filter(trouble -> trouble.kind() != Trouble.Kind.STARTING)
                .toList();
        now.stream().filter(trouble -> !before.contains(trouble)).forEach(trouble -> LOG.warn("{}", trouble.message()));
        reported = now;
        if (!now.isEmpty() || !before.isEmpty()) {
            database.run(() -> shared.report(now));
        }
    }
}
