package dev.once.internal.inbox;

import org.jspecify.annotations.Nullable;

/** The most that one batch takes. A larger one folds more writes together, and what is read ahead grows with it. */
record BatchLimits(int records, int bytes) {
    // A consumer with a backlog and two workers holds four batches, at up to 1 KiB a record, and so a quarter of its
    // share.
    private static final long HEAP_A_RECORD = 16 << 10;
    private static final int USUAL_RECORD_BYTES = 200;

    /** Unless {@code batchSize} is set, it follows the consumer's share of the heap. */
    static BatchLimits of(@Nullable Integer batchSize, long heapBytes) {
        int records = batchSize != null ? batchSize : within(10_000, heapBytes / HEAP_A_RECORD, 40_000);
        return new BatchLimits(records, within(4 << 20, (long) records * USUAL_RECORD_BYTES, 8 << 20));
    }

    private static int within(int least, long value, int most) {
        return (int) Math.max(least, Math.min(value, most));
    }
}
