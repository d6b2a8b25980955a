package dev.once.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/** The broker's JVM: formats a new data folder, starts Kafka, and creates a file to say that it is ready. */
final class BrokerMain {

    private BrokerMain() {}

    public static void main(String[] arguments) {
        try {
            start(arguments[0]);
            Files.createFile(Path.of(arguments[1]));
        } catch (IOException | RuntimeException e) {
            Thread main = Thread.currentThread();
            main.getUncaughtExceptionHandler().uncaughtException(main, e);
            // Kafka's own threads would keep the JVM alive.
            Runtime.getRuntime().halt(1);
        }
    }

    private static void start(String settingsFile) throws IOException {
        var settings = Utils.loadProps(settingsFile);
        if (!Files.exists(Path.of(settings.getProperty("log.dir"), "meta.properties"))) {
            String[] format = {"format", "--config", settingsFile, "--cluster-id=" + Uuid.randomUuid()};
            StorageTool.execute(format, System.out);
        }
        KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        server.startup();
        Runtime.getRuntime().addShutdownHook(new Thread(server::shutdown, "stop-kafka"));
    }
}
