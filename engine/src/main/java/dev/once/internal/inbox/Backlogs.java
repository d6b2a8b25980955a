package dev.once.internal.inbox;

import dev.once.internal.batch.Item;
import dev.once.internal.batch.Setback;
import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.Partition;
import dev.once.internal.position.Checkpoint;
import dev.once.internal.position.Position;
import dev.once.internal.position.Trouble;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Where a consumer's threads meet. The poller fills each assigned partition's backlog, and workers take batches from
 * those that no other worker has. A partition with no backlog is waiting to be placed.
 */
final class Backlogs {
    // One partition may have one of them. A fetch can bring more, which would keep the others from their worker.
    private static final long BATCHES_AHEAD = 2;

    /** The items that a worker has taken, grouped by partition, and how many of them it has committed. */
    static final class Batch {
        final List<Item> items = new ArrayList<>();
        private final Map<Partition, Backlog> sources = new HashMap<>();
        private int committed;

        /** The first record that is not committed, or else the last. */
        KafkaRecord next() {
            return items.get(Math.min(committed, items.size() - 1)).record();
        }
    }

    /** What the poller must do before it polls. */
    record Steering(List<Position> seeks, Set<TopicPartition> halted) {}

    private final String consumer;
    private final BatchLimits limits;
    private final Set<TopicPartition> assigned = new HashSet<>();
    // In the order of service: the one that was served last stands last.
    private final Map<TopicPartition, Backlog> flowing = new LinkedHashMap<>();
    private final Map<Partition, Long> reached = new HashMap<>();

    Backlogs(String consumer, BatchLimits limits) {
        this.consumer = consumer;
        this.limits = limits;
    }

    synchronized void assign(Collection<TopicPartition> partitions) {
        assigned.addAll(partitions);
    }

    /** A batch under way may still commit. The checkpoint's lock orders it with the new owner's. */
    synchronized void revoke(Collection<TopicPartition> partitions) {
        assigned.removeAll(partitions);
        flowing.keySet().removeAll(partitions);
    }

    synchronized Set<TopicPartition> unplaced() {
        displaceEach(backlog -> backlog.exhausted && backlog.size() == 0 && !backlog.isBusy());
        Set<TopicPartition> unplaced = new HashSet<>(assigned);
        unplaced.removeAll(flowing.keySet());
        return unplaced;
    }

    synchronized Map<Partition, Long> reached() {
        return Map.copyOf(reached);
    }

    synchronized void place(Position start) {
        if (assigned.contains(start.partition().inKafka())) {
            flowing.put(start.partition().inKafka(), new Backlog(start));
            reached.remove(start.partition());
            notifyAll();
        }
    }

    /** Drops a partition's backlog, so that it is placed anew. */
    synchronized void displace(Partition partition) {
        displaceEach(backlog -> backlog.partition.equals(partition));
    }

    private void displaceEach(Predicate<Backlog> which) {
        flowing.values().removeIf(backlog -> {
            boolean goes = which.test(backlog);
            if (goes) {
                reached.put(backlog.partition, backlog.done.offset());
            }
            return goes;
        });
    }

    synchronized @Nullable Backlog of(TopicPartition partition) {
        return flowing.get(partition);
    }

    synchronized List<Position> done() {
        return flowing.values().stream().map(backlog -> backlog.done).toList();
    }

    /** Waits a little for room. If there is none, every partition is halted, and the poll only keeps the group calm. */
    synchronized Steering steer(long waitMillis) throws InterruptedException {
        long deadline = System.nanoTime() + waitMillis * 1_000_000;
        while (isFull() && deadline - System.nanoTime() > 1_000_000) {
            wait((deadline - System.nanoTime()) / 1_000_000 + 1);
        }
        Steering steering = new Steering(new ArrayList<>(), new HashSet<>());
        boolean full = isFull();
        long now = System.nanoTime();
        for (TopicPartition partition : assigned) {
            Backlog backlog = flowing.get(partition);
            if (backlog == null || full || holds(1, backlog.size(), backlog.bytes()) || !backlog.wantsRecords(now)) {
                steering.halted().add(partition);
            }
            if (backlog != null && backlog.needsSeek) {
                steering.seeks().add(backlog.fetched);
                backlog.needsSeek = false;
            }
        }
        return steering;
    }

    /** Queues items, unless the backlog has been cut back since they were fetched. */
    synchronized void offer(Backlog backlog, List<Item> items, boolean fetchAgain) {
        if (!backlog.needsSeek) {
            items.forEach(backlog::add);
            backlog.fetched = items.isEmpty()
                    ? backlog.fetched
                    : items.get(items.size() - 1).after();
            backlog.needsSeek = fetchAgain;
            if (!backlog.isBusy()) {
                notifyAll();
            }
        }
    }

    synchronized long fetched(Backlog backlog) {
        return backlog.fetched.offset();
    }

    synchronized boolean isBusy(Backlog backlog) {
        return backlog.isBusy();
    }

    synchronized void exhaust(Backlog backlog) {
        backlog.exhausted = true;
    }

    /** Takes whatever has arrived, up to a size. It never waits for a batch to fill. */
    synchronized @Nullable Batch take(int maxItems, long waitMillis) throws InterruptedException {
        Batch batch = gather(maxItems);
        for (boolean waited = false; batch == null && !waited; waited = true) {
            wait(waitMillis);
            batch = gather(maxItems);
        }
        return batch;
    }

    synchronized void committed(Batch batch, List<Item> items) {
        batch.committed += items.size();
        long now = System.nanoTime();
        for (List<Item> run : Item.runs(items)) {
            Item last = run.get(run.size() - 1);
            Objects.requireNonNull(batch.sources.get(last.record().partition())).committed(last, now);
        }
    }

    /** Whether each of the batch's partitions is still this instance's, and placed as it was. */
    synchronized boolean isCurrent(Batch batch) {
        return batch.sources.values().stream()
                .allMatch(backlog -> backlog.equals(flowing.get(backlog.partition.inKafka())));
    }

    /** Ends a worker's turn. What it has not committed goes back to the front. */
    synchronized void release(Batch batch, @Nullable Setback setback) {
        List<Item> rest = batch.items.subList(batch.committed, batch.items.size());
        for (Backlog backlog : batch.sources.values()) {
            List<Item> unapplied = in(backlog, rest);
            backlog.release(unapplied);
            if (setback == null || unapplied.isEmpty()) {
                continue;
            }
            List<Item> suspects = in(backlog, setback.suspects());
            if (!suspects.isEmpty() || setback.suspects().isEmpty()) {
                backlog.setBack(suspects.size(), trouble(backlog, setback), System.nanoTime());
            }
        }
        notifyAll();
    }

    /** Gives up on the records that an operator has asked to park. */
    synchronized void skip(Collection<Checkpoint> checkpoints) {
        for (Checkpoint checkpoint : checkpoints) {
            Backlog backlog = checkpoint.skipOffset() == null
                    ? null
                    : flowing.get(checkpoint.partition().inKafka());
            if (backlog != null && backlog.partition.equals(checkpoint.partition())) {
                backlog.skip(Objects.requireNonNull(checkpoint.skipOffset()));
            }
        }
    }

    synchronized List<Trouble> troubles(Duration timeout) {
        long now = System.nanoTime();
        return flowing.values().stream()
                .map(backlog -> backlog.trouble(now, timeout))
                .filter(Objects::nonNull)
                .toList();
    }

    private @Nullable Batch gather(int maxItems) {
        Batch batch = new Batch();
        long now = System.nanoTime();
        long bytes = 0;
        for (Backlog backlog : flowing.values()) {
            if (backlog.isReady(now) && (batch.items.isEmpty() || !backlog.isSuspect())) {
                bytes += backlog.takeInto(batch.items, maxItems - batch.items.size(), limits.bytes() - bytes, now);
                batch.sources.put(backlog.partition, backlog);
                if (backlog.isSuspect() || batch.items.size() >= maxItems || bytes >= limits.bytes()) {
                    break;
                }
            }
        }
        if (batch.items.isEmpty()) {
            return null;
        }
        batch.sources.forEach((partition, backlog) -> {
            flowing.remove(partition.inKafka());
            flowing.put(partition.inKafka(), backlog);
        });
        notifyAll();
        return batch;
    }

    private boolean isFull() {
        long items = 0;
        long bytes = 0;
        for (Backlog backlog : flowing.values()) {
            items += backlog.size();
            bytes += backlog.bytes();
        }
        return holds(BATCHES_AHEAD, items, bytes);
    }

    private boolean holds(long batches, long items, long bytes) {
        return items >= batches * Math.max(500, limits.records()) || bytes >= batches * limits.bytes();
    }

    private Trouble trouble(Backlog backlog, Setback setback) {
        long offset = Objects.requireNonNull(backlog.head()).record().offset();
        if (setback.suspects().size() != 1) {
            return Trouble.of(
                    Trouble.Kind.RETRYING,
                    "%s is waiting out a failure: %s. It goes on by itself."
                            .formatted(backlog.partition, setback.getMessage()));
        }
        String message =
                "%s is stuck on offset %d: %s. It is being retried. To park it: once skip --consumer %s --execute"
                        .formatted(backlog.partition, offset, setback.getMessage(), consumer);
        return new Trouble(Trouble.Kind.STUCK, message, backlog.partition, offset, offset + 1);
    }

    private static List<Item> in(Backlog backlog, List<Item> items) {
        return items.stream()
                .filter(item -> item.record().partition().equals(backlog.partition))
                .toList();
    }
}
