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

    /**
     * A new stack whose data is deleted when it is closed. It runs as processes of this machine, or on Testcontainers
     * if the system property {@code once.stack} is {@code containers}.
     */
    static Stack temporary() {
        String kind = System.getProperty("once.stack", "local");
        return switch (kind) {
            case "local" -> LocalStack.builder().build();
            case "containers" -> new ContainerStack();
            default -> throw new StackException("once.stack must be local or containers, not '" + kind + "'.");
        };
    }

    String bootstrapServers();

    /** The database of this name, created if it is missing. */
    Database database(String name);

    /** A new, empty database. */
    default Database freshDatabase() {
        return database(Databases.freshName());
    }

    /** Creates the topic unless it exists, and returns once each of its partitions takes records. */
    default void createTopic(String name, int partitions) {
        Topics.createIfMissing(bootstrapServers(), name, partitions);
    }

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
