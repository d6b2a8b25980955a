package dev.once.internal.batch;

import java.time.Duration;

/** Learns how many records a consumer's transaction should take: as many as allowed, unless it is slow or keeps failing. */
final class BatchSizer {
    private static final long TARGET_NANOS = Duration.ofSeconds(1).toNanos();
    private static final int FIRST_SIZE = 32;

    private final int max;
    private int limit;

    BatchSizer(int max) {
        this.max = max;
        this.limit = Math.min(max, FIRST_SIZE);
    }

    synchronized int limit() {
        return limit;
    }

    synchronized void committed(int size, long nanos) {
        long fits = Math.max(1, size * TARGET_NANOS / Math.max(1, nanos));
        if (nanos > TARGET_NANOS) {
            limit = (int) Math.min(limit, fits);
        } else {
            limit = (int) Math.max(limit, Math.min(max, Math.min(fits, 2L * size)));
        }
    }

    /** The larger a batch, the more is done twice when one of its events fails. */
    synchronized void failed(int size) {
        limit = Math.min(limit, Math.max(2, size / 2));
    }

    synchronized void shrinkTo(int size) {
        limit = Math.min(limit, size);
    }
}
