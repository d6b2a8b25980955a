package dev.once.internal.inbox;

import dev.once.internal.batch.Item;
import dev.once.internal.envelope.Partition;
import dev.once.internal.position.Position;
import dev.once.internal.position.Trouble;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One partition's records between Kafka and their commit. {@link Backlogs} guards it. */
final class Backlog {
    private static final int UNLIMITED = Integer.MAX_VALUE;
    private static final int LARGEST_LIMIT = 10_000;
    private static final long SLOW_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long WORRYING_NANOS = Duration.ofSeconds(3).toNanos();
    private static final long FIRST_BACKOFF_NANOS = Duration.ofMillis(20).toNanos();
    private static final long LONGEST_BACKOFF_NANOS = Duration.ofSeconds(3).toNanos();

    final Partition partition;
    /** Where the next record for the queue comes from. */
    Position fetched;
    /** Whether the Kafka consumer has to be moved back there. */
    boolean needsSeek = true;
    /** How far the database has committed. */
    Position done;
    /** Set when Kafka has nothing at {@link #fetched}. The partition is placed anew once its queue is applied. */
    boolean exhausted;

    private final ArrayDeque<Item> queue = new ArrayDeque<>();
    private long bytes;
    private boolean busy;
    private long busySince;
    private int limit = UNLIMITED;
    private int failures;
    private long failingSince;
    private long retryAt;
    private @Nullable Trouble trouble;
    private long skipOffset = -1;

    Backlog(Position start) {
        partition = start.partition();
        fetched = start;
        done = start;
    }

    int size() {
        return queue.size();
    }

    long bytes() {
        return bytes;
    }

    boolean isBusy() {
        return busy;
    }

    /** A partition that may be to blame for a setback is applied apart from the others, in small batches. */
    boolean isSuspect() {
        return limit != UNLIMITED;
    }

    /** A partition that is not moving must not fill the memory that the others need. */
    boolean wantsRecords(long now) {
        return !exhausted && queue.size() < limit && !(busy && now - busySince > SLOW_NANOS && !queue.isEmpty());
    }

    boolean isReady(long now) {
        return !busy && !queue.isEmpty() && (failures == 0 || now - retryAt >= 0);
    }

    void add(Item item) {
        queue.addLast(item);
        bytes += item.record().size();
    }

    /** Moves at least one item to {@code batch}, and returns their bytes. */
    long takeInto(List<Item> batch, int maxItems, long maxBytes, long now) {
        long before = bytes;
        for (int i = Math.min(maxItems, limit); i > 0 && !queue.isEmpty() && before - bytes < maxBytes; i--) {
            Item item = queue.removeFirst();
            bytes -= item.record().size();
            batch.add(item);
            if (item.record().offset() == skipOffset) {
                item.fail("an operator parked it, because its partition was stuck on it");
            }
        }
        busy = true;
        busySince = now;
        return before - bytes;
    }

    void committed(Item last, long now) {
        done = last.after();
        busySince = now;
        failures = 0;
        trouble = null;
        limit = limit > LARGEST_LIMIT ? UNLIMITED : 2 * limit;
    }

    /** Takes back what a worker did not commit, in its order. */
    void release(List<Item> unapplied) {
        for (int i = unapplied.size() - 1; i >= 0; i--) {
            queue.addFirst(unapplied.get(i));
            bytes += unapplied.get(i).record().size();
        }
        busy = false;
    }

    /** Backs off. With {@code suspects} of its items under way, the next try takes a quarter of them. */
    void setBack(int suspects, Trouble why, long now) {
        failingSince = failures == 0 ? now : failingSince;
        retryAt = now + Math.min(LONGEST_BACKOFF_NANOS, FIRST_BACKOFF_NANOS << Math.min(failures++, 10));
        trouble = why;
        if (suspects == 0) {
            return;
        }
        limit = Math.max(1, suspects / 4);
        if (queue.size() > limit) {
            while (queue.size() > limit) {
                bytes -= queue.removeLast().record().size();
            }
            fetched = queue.getLast().after();
            needsSeek = true;
            exhausted = false;
        }
    }

    void skip(long offset) {
        skipOffset = offset;
    }

    @Nullable
    Item head() {
        return queue.peekFirst();
    }

    @Nullable
    Trouble trouble(long now, Duration timeout) {
        if (busy && now - busySince > 2 * timeout.toNanos()) {
            return Trouble.of(
                    Trouble.Kind.RETRYING,
                    "%s is not moving: a handler has not returned from the batch at offset %d."
                            .formatted(partition, done.offset()));
        }
        return now - failingSince > WORRYING_NANOS ? trouble : null;
    }
}
