package dev.once.stack;

/**
 * A real Kafka broker and a real, durable PostgreSQL server on loopback. Each starts when it is first used, and keeps
 * its address and its data when it is stopped and started again.
 */
public interface Stack extends AutoCloseable {

    /** The one throwaway stack of this JVM, closed when the JVM ends. A test that stops a server starts it again. */
    static Stack shared() {
        return SharedStack.INSTANCE;
    }

    /** A new stack whose data is deleted when it is closed. */
    static Stack temporary() {
        return LocalStack.builder().build();
    }

    String bootstrapServers();

    /** The database of this name, created if it is missing. */
    Database database(String name);

    /** A new, empty database. */
    Database freshDatabase();

    /** Creates the topic unless it exists, and returns once each of its partitions takes records. */
    void createTopic(String name, int partitions);

    /** Shuts PostgreSQL down cleanly, ending open connections. */
    void stopPostgres();

    /** Ends PostgreSQL at once with no checkpoint, so that the next start recovers from its write-ahead log. */
    void crashPostgres();

    /** Returns once PostgreSQL takes connections. Does nothing if it is running. */
    void startPostgres();

    void stopKafka();

    /** Returns once the broker takes requests. Does nothing if it is running. */
    void startKafka();

    @Override
    void close();
}
