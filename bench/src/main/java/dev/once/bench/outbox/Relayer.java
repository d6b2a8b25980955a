package dev.once.bench.outbox;

/** An outbox under test. */
interface Relayer extends AutoCloseable {

    /** Starts delivering. */
    void start();

    /** Sends the {@link Messages} of these numbers in one transaction. */
    void commit(int from, int to);

    /** Sends the first {@code count} messages, so many in a transaction. */
    default void commitAll(int count, int perTransaction) {
        for (int from = 0; from < count; from += perTransaction) {
            commit(from, Math.min(count, from + perTransaction));
        }
    }

    @Override
    void close();
}
