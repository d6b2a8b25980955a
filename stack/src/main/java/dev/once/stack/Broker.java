package dev.once.stack;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** One Kafka node, broker and controller, in a JVM of its own. */
final class Broker {

    private static final String MAX_RECORD_BYTES = Integer.toString(10 << 20);

    static final Map<String, String> SETTINGS = Map.ofEntries(
            Map.entry("process.roles", "broker,controller"),
            Map.entry("node.id", "1"),
            Map.entry("controller.listener.names", "CONTROLLER"),
            Map.entry("auto.create.topics.enable", "false"),
            Map.entry("message.max.bytes", MAX_RECORD_BYTES),
            // A replay needs the whole history, however old its timestamps are.
            Map.entry("log.retention.ms", "-1"),
            Map.entry("log.cleaner.dedupe.buffer.size", Integer.toString(8 << 20)),
            Map.entry("offsets.topic.num.partitions", "1"),
            Map.entry("offsets.topic.replication.factor", "1"),
            Map.entry("transaction.state.log.num.partitions", "1"),
            Map.entry("transaction.state.log.replication.factor", "1"),
            Map.entry("transaction.state.log.min.isr", "1"),
            Map.entry("share.coordinator.state.topic.num.partitions", "1"),
            Map.entry("share.coordinator.state.topic.replication.factor", "1"),
            Map.entry("share.coordinator.state.topic.min.isr", "1"),
            Map.entry("group.initial.rebalance.delay.ms", "0"),
            Map.entry("group.min.session.timeout.ms", "500"),
            Map.entry("group.consumer.min.session.timeout.ms", "1000"),
            Map.entry("group.consumer.session.timeout.ms", "10000"),
            Map.entry("group.consumer.min.heartbeat.interval.ms", "100"),
            Map.entry("group.consumer.heartbeat.interval.ms", "500"),
            // A node that is alone has no one to wait for when it starts.
            Map.entry("controller.quorum.election.timeout.ms", "100"),
            Map.entry("broker.heartbeat.interval.ms", "200"),
            Map.entry("broker.session.timeout.ms", "6000"));

    private final DataFolder folder;
    private final int port;
    private final Map<String, String> extraSettings;
    private @Nullable JavaProcess server;

    Broker(DataFolder folder, int port, Map<String, String> extraSettings) {
        this.folder = folder;
        this.port = port;
        this.extraSettings = extraSettings;
    }

    String address() {
        return Ports.LOOPBACK + ":" + port;
    }

    synchronized void startIfNew() {
        if (server == null) {
            start();
        }
    }

    synchronized void start() {
        if (isRunning()) {
            return;
        }
        Ports.requireFree(port, "Kafka");
        Path home = folder.inner("kafka");
        Path settings = home.resolve("server.properties");
        Path ready = home.resolve("ready");
        try (OutputStream out = Files.newOutputStream(settings)) {
            settings().store(out, "Written anew at each start.");
            Files.deleteIfExists(ready);
        } catch (IOException e) {
            throw new StackException("Cannot prepare Kafka's data in " + home, e);
        }
        server = JavaProcess.mainClass(BrokerMain.class)
                .name("Kafka")
                .quickStart()
                .workingFolder(home)
                .jvmOptions("-Xms256m", "-Xmx1g", "-Dlogback.configurationFile=dev/once/stack/broker-logback.xml")
                .arguments(settings.toString(), ready.toString())
                .start(folder.inner("logs").resolve("kafka.log"));
        server.await(() -> Files.exists(ready));
    }

    synchronized boolean isRunning() {
        return server != null && server.isAlive();
    }

    synchronized void stop() {
        if (server != null) {
            server.terminate();
        }
    }

    synchronized void kill() {
        if (server != null) {
            server.kill();
        }
    }

    private Properties settings() {
        String controller = Ports.LOOPBACK + ":" + Ports.free();
        Properties settings = new Properties();
        settings.putAll(SETTINGS);
        // Relative to the broker's working folder, since Kafka would split a full path at its commas.
        settings.setProperty("log.dir", "data");
        settings.setProperty("listeners", "PLAINTEXT://" + address() + ",CONTROLLER://" + controller);
        settings.setProperty("controller.quorum.voters", "1@" + controller);
        settings.putAll(extraSettings);
        return settings;
    }
}
