package dev.once.bench.outbox;

/** An outbox under test. */
interface Relayer extends AutoCloseable {

    /** Starts delivering. */
    void start();

    /** Sends the {@link Messages} of these numbers in one transaction. */
    void commit(int from, int to);

    @Override
    void close();
}
