package dev.once.stack;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.testcontainers.containers.GenericContainer;

/**
 * A stack on Testcontainers, for a Docker engine on this machine. Each server has a fixed port on loopback, since the
 * engine would give a restarted container another one.
 */
final class ContainerStack implements Stack {

    private static final String POSTGRES_IMAGE = "postgres:18";
    private static final String KAFKA_IMAGE = "apache/kafka:4.4.0";
    private static final int POSTGRES_PORT = 5432;
    private static final int KAFKA_PORT = 9092;
    private static final Duration START_LIMIT = Duration.ofMinutes(3);
    private static final Duration POLL = Duration.ofMillis(100);

    private final String password = UUID.randomUUID().toString();
    private final Server postgres = new Server(POSTGRES_IMAGE, POSTGRES_PORT, this::postgresAnswers);
    private final Server kafka = new Server(KAFKA_IMAGE, KAFKA_PORT, this::kafkaAnswers);

    ContainerStack() {
        postgres.container
                .withEnv(Map.of("POSTGRES_USER", Postgres.USER, "POSTGRES_PASSWORD", password))
                .withEnv("POSTGRES_INITDB_ARGS", "-E UTF8 --no-locale")
                .withCommand("postgres", "--max_connections=200");
        Broker.SETTINGS.forEach(this::setKafka);
        // The broker calls itself on a listener of its own, since the machine's port means nothing in the container.
        setKafka("listeners", "CLIENTS://:" + KAFKA_PORT + ",CONTROLLER://:9093,INTERNAL://:9094");
        setKafka("advertised.listeners", "CLIENTS://" + kafka.address() + ",INTERNAL://localhost:9094");
        setKafka("listener.security.protocol.map", "CLIENTS:PLAINTEXT,CONTROLLER:PLAINTEXT,INTERNAL:PLAINTEXT");
        setKafka("inter.broker.listener.name", "INTERNAL");
        setKafka("controller.quorum.voters", "1@localhost:9093");
    }

    @Override
    public String bootstrapServers() {
        kafka.startIfNew();
        return kafka.address();
    }

    @Override
    public Database database(String name) {
        postgres.startIfNew();
        Databases.createIfMissing(named("postgres"), name);
        return named(name);
    }

    @Override
    public void stopPostgres() {
        postgres.stop("INT");
    }

    @Override
    public void crashPostgres() {
        postgres.stop("QUIT");
    }

    @Override
    public void startPostgres() {
        postgres.start();
    }

    @Override
    public void stopKafka() {
        kafka.stop("TERM");
    }

    @Override
    public void startKafka() {
        kafka.start();
    }

    @Override
    public void close() {
        kafka.container.stop();
        postgres.container.stop();
    }

    private void setKafka(String setting, String value) {
        kafka.container.addEnv("KAFKA_" + setting.toUpperCase(Locale.ROOT).replace('.', '_'), value);
    }

    private Database named(String name) {
        return new Database(Databases.url(Ports.LOOPBACK, postgres.port, name), Postgres.USER, password);
    }

    private boolean postgresAnswers() {
        return Databases.takesConnections(named("postgres"));
    }

    private boolean kafkaAnswers() {
        return Topics.brokerAnswers(kafka.address());
    }

    private static final class Server {

        final GenericContainer<?> container;
        final int port = Ports.free();
        private final BooleanSupplier ready;

        Server(String image, int innerPort, BooleanSupplier ready) {
            this.ready = ready;
            container = new GenericContainer<>(image);
            container.addExposedPort(innerPort);
            container.setPortBindings(List.of(address() + ":" + innerPort));
        }

        String address() {
            return Ports.LOOPBACK + ":" + port;
        }

        synchronized void startIfNew() {
            if (container.getContainerId() == null) {
                start();
            }
        }

        synchronized void start() {
            if (container.getContainerId() == null) {
                container.start();
            } else if (!container.isRunning()) {
                container
                        .getDockerClient()
                        .startContainerCmd(container.getContainerId())
                        .exec();
            }
            await(ready, "start");
        }

        /** Not the container's own stop, which would remove it and its data. */
        synchronized void stop(String signal) {
            if (container.isRunning()) {
                container
                        .getDockerClient()
                        .killContainerCmd(container.getContainerId())
                        .withSignal(signal)
                        .exec();
                await(() -> !container.isRunning(), "stop");
            }
        }

        private void await(BooleanSupplier condition, String what) {
            long deadline = System.nanoTime() + START_LIMIT.toNanos();
            while (!condition.getAsBoolean()) {
                if (System.nanoTime() - deadline > 0) {
                    throw new StackException(
                            container.getDockerImageName() + " did not " + what + " in time:\n" + container.getLogs());
                }
                LockSupport.parkNanos(POLL.toNanos());
            }
        }
    }
}
