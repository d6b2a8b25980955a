package dev.once.stack;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A stack whose servers are processes of this machine. None of them outlives this JVM. */
public final class LocalStack implements Stack {

    private final DataFolder folder;
    private final Postgres postgres;
    private final Broker broker;
    private final AtomicBoolean closed = new AtomicBoolean();

    private LocalStack(Builder builder) {
        folder = builder.dataFolder == null ? DataFolder.temporary() : DataFolder.kept(builder.dataFolder);
        postgres = new Postgres(
                folder, builder.postgresPort, builder.postgresBinaries, Map.copyOf(builder.postgresSettings));
        broker = new Broker(folder, builder.kafkaPort, Map.copyOf(builder.kafkaSettings));
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Starts both servers side by side, and closes the stack if either fails. */
    public LocalStack start() {
        try {
            CompletableFuture.allOf(
                            CompletableFuture.runAsync(this::startKafka, task -> new Thread(task).start()),
                            CompletableFuture.runAsync(this::startPostgres, task -> new Thread(task).start()))
                    .join();
            return this;
        } catch (CompletionException e) {
            close();
            throw e.getCause() instanceof StackException cause ? cause : e;
        }
    }

    /** A folder of this name in the data folder, which only its owner can open. The servers log to {@code logs}. */
    public Path folder(String name) {
        return folder.inner(name);
    }

    /** Whether both servers are running. */
    public boolean isRunning() {
        return postgres.isRunning() && broker.isRunning();
    }

    @Override
    public String bootstrapServers() {
        requireOpen();
        broker.startIfNew();
        return broker.address();
    }

    @Override
    public Database database(String name) {
        requireOpen();
        postgres.startIfNew();
        Databases.createIfMissing(postgres.database("postgres"), name);
        return postgres.database(name);
    }

    @Override
    public void stopPostgres() {
        postgres.stop();
    }

    @Override
    public void crashPostgres() {
        postgres.crash();
    }

    @Override
    public void startPostgres() {
        requireOpen();
        postgres.start();
    }

    @Override
    public void stopKafka() {
        broker.stop();
    }

    @Override
    public void startKafka() {
        requireOpen();
        broker.start();
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        if (folder.isTemporary()) {
            broker.kill();
            postgres.crash();
        } else {
            broker.stop();
            postgres.stop();
        }
        folder.close();
    }

    private void requireOpen() {
        if (closed.get()) {
            throw new StackException("This stack is closed.");
        }
    }

    /** By default: a throwaway data folder, free ports, and the machine's PostgreSQL if it has one. */
    public static final class Builder {

        private final Map<String, String> postgresSettings = new HashMap<>();
        private final Map<String, String> kafkaSettings = new HashMap<>();
        private @Nullable Path dataFolder;
        private int kafkaPort = Ports.free();
        private int postgresPort = Ports.free();
        private String postgresBinaries =
                System.getProperty("once.postgres", System.getenv().getOrDefault("ONCE_POSTGRES", "auto"));

        private Builder() {}

        /** Keeps the data in this folder, which is created if it is missing. */
        public Builder dataFolder(Path folder) {
            dataFolder = folder;
            return this;
        }

        public Builder kafkaPort(int port) {
            kafkaPort = port;
            return this;
        }

        public Builder postgresPort(int port) {
            postgresPort = port;
            return this;
        }

        /**
         * Which PostgreSQL to run: {@code auto}, {@code machine}, {@code maven}, or the folder of its programs. The
         * default is the system property {@code once.postgres}, else the variable {@code ONCE_POSTGRES}, else auto.
         */
        public Builder postgresBinaries(String choice) {
            postgresBinaries = choice;
            return this;
        }

        public Builder postgresSetting(String name, String value) {
            postgresSettings.put(name, value);
            return this;
        }

        public Builder kafkaSetting(String name, String value) {
            kafkaSettings.put(name, value);
            return this;
        }

        /** Takes the data folder. Each server starts when it is first used, or on {@link LocalStack#start()}. */
        public LocalStack build() {
            return new LocalStack(this);
        }
    }
}
