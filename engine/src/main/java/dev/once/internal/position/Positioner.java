package dev.once.internal.position;

import static java.util.Objects.requireNonNull;

import dev.once.internal.cause.DatabaseRestored;
import dev.once.internal.database.Database;
import dev.once.internal.envelope.Partition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;

/** Decides where reading starts in a partition, or why it must not. The checkpoint is the truth. */
public final class Positioner {

    /** The partitions that may flow, and those that may not. One whose topic is missing is in neither. */
    public record Placement(List<Position> starts, Map<TopicPartition, Trouble> blocked) {}

    private final String consumer;
    private final String group;
    private final @Nullable Start start;
    private final Broker broker;
    private final Database database;
    private final Checkpoints checkpoints;
    private final ApplicationEventPublisher events;

    public Positioner(
            String consumer,
            String group,
            @Nullable Start start,
            Broker broker,
            Database database,
            ApplicationEventPublisher events) {
        this.consumer = consumer;
        this.group = group;
        this.start = start;
        this.broker = broker;
        this.database = database;
        this.checkpoints = new Checkpoints(database.jdbc(), consumer);
        this.events = events;
    }

    /**
     * Places these partitions.
     *
     * @param reached how far this instance has committed in those that it has read before
     */
    public Placement place(Collection<TopicPartition> wanted, Map<Partition, Long> reached) {
        List<Partition> partitions =
                broker.partitions(wanted.stream().map(TopicPartition::topic).collect(Collectors.toSet()));
        // Another instance may be moving on. Read in this order, neither a restore nor a truncation is imagined.
        Map<TopicPartition, Long> committed = broker.groupOffsets(group);
        Map<Partition, Long> logStarts = broker.starts(partitions);
        Map<Partition, Checkpoint> known = database.call(() -> createMissing(partitions, committed, logStarts));
        Map<Partition, Long> logEnds = broker.ends(partitions);

        Placement placement = new Placement(new ArrayList<>(), new HashMap<>());
        for (Partition partition : partitions) {
            if (!wanted.contains(partition.inKafka())) {
                continue;
            }
            Checkpoint checkpoint = known.get(partition);
            long logStart = requireNonNull(logStarts.get(partition));
            long logEnd = requireNonNull(logEnds.get(partition));
            Trouble trouble = checkpoint == null ? needsStart(partition.topic()) : gap(checkpoint, logStart, logEnd);
            if (trouble != null) {
                placement.blocked().put(partition.inKafka(), trouble);
                continue;
            }
            long next = requireNonNull(checkpoint).next();
            long groupOffset = committed.getOrDefault(partition.inKafka(), next);
            noteRestore(checkpoint, Math.min(logEnd, Math.max(groupOffset, reached.getOrDefault(partition, 0L))));
            long from = Math.max(Math.max(checkpoint.floor(), logStart), Math.min(next, groupOffset));
            placement.starts().add(new Position(partition, from, from == next ? checkpoint.leaderEpoch() : null));
        }
        return placement;
    }

    /** Makes a topic's checkpoints all at once, so that an instance sees either none of them or the first decision. */
    private Map<Partition, Checkpoint> createMissing(
            List<Partition> partitions, Map<TopicPartition, Long> committed, Map<Partition, Long> logStarts) {
        Map<Partition, Checkpoint> known = checkpoints.read().checkpoints();
        Set<String> knownNames = known.keySet().stream().map(Partition::topic).collect(Collectors.toSet());
        Set<String> inherited = committed.keySet().stream()
                .map(TopicPartition::topic)
                .filter(topic -> !knownNames.contains(topic))
                .collect(Collectors.toSet());
        List<Position> starts = new ArrayList<>();
        for (Partition partition : partitions) {
            boolean isInherited = inherited.contains(partition.topic());
            if (known.containsKey(partition) || (isInherited && start == null)) {
                continue;
            }
            long from = requireNonNull(logStarts.get(partition));
            if (isInherited && start == Start.GROUP_OFFSETS) {
                from = committed.getOrDefault(partition.inKafka(), from);
            } else if (known.keySet().stream().anyMatch(other -> other.topicId().equals(partition.topicId()))) {
                // The topic has grown. Whatever its new partition has already lost is a gap.
                from = 0;
            }
            starts.add(new Position(partition, from, null));
        }
        if (starts.isEmpty()) {
            return known;
        }
        checkpoints.create(starts);
        return checkpoints.read().checkpoints();
    }

    private void noteRestore(Checkpoint checkpoint, long readTo) {
        if (readTo > Math.max(checkpoint.next(), checkpoint.restoredTo())) {
            database.run(() -> {
                if (checkpoints.markRestored(checkpoint.partition(), readTo)) {
                    events.publishEvent(new DatabaseRestored(consumer));
                }
            });
        }
    }

    private @Nullable Trouble gap(Checkpoint checkpoint, long logStart, long logEnd) {
        Partition partition = checkpoint.partition();
        long next = checkpoint.next();
        Long cutAt = checkpoint.truncatedTo();
        if (cutAt == null && logEnd < next) {
            database.run(() -> checkpoints.markTruncated(partition, logEnd));
            cutAt = logEnd;
        }
        if (cutAt == null && next >= logStart) {
            return null;
        }
        String what = cutAt == null
                ? "offsets %d to %d were deleted before they were read".formatted(next, logStart - 1)
                : "its log was cut back to offset %d, and had been read up to %d".formatted(cutAt, next);
        String message = "%s stopped: %s. Restore them, or accept the gap with: once skip --consumer %s --execute"
                .formatted(partition, what, consumer);
        return new Trouble(Trouble.Kind.GAP, message, partition, next, cutAt == null ? logStart : cutAt);
    }

    private Trouble needsStart(String topic) {
        return Trouble.of(Trouble.Kind.NEEDS_START, """
                %1$s stopped: Kafka group %2$s has read topic %3$s, but this database has no checkpoint for it. \
                Check that it is the right database. Then set once.consumers.%1$s.start=group-offsets to go on where \
                the earlier consumer stopped, or start=earliest to read the whole topic.""".formatted(consumer, group, topic));
    }
}
