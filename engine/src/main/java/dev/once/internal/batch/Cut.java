package dev.once.internal.batch;

/** Ends a transaction whose batch must be applied in smaller parts. */
final class Cut extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The first part ends before this index. */
    final int at;
    /** Whether the item there must be alone in its batch. Otherwise the batch was too large. */
    final boolean isolates;

    private Cut(int at, boolean isolates) {
        super(null, null, false, false);
        this.at = at;
        this.isolates = isolates;
    }

    static Cut around(int index) {
        return new Cut(index, true);
    }

    static Cut toFirst(int count) {
        return new Cut(Math.max(1, count), false);
    }
}
