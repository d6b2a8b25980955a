package dev.once.cli.up;

import dev.once.cli.Installation;
import dev.once.stack.JavaProcess;
import dev.once.stack.LocalStack;
import dev.once.stack.Ports;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One of the shop's two services on a local stack, with a database of its own name. */
public final class Service implements AutoCloseable {

    private final String name;
    private final int port;
    private final Path log;
    private final JavaProcess.Builder command;
    private volatile @Nullable JavaProcess process;

    public Service(String name, LocalStack stack, int port) {
        this.name = name;
        this.port = port;
        log = stack.folder("logs").resolve(name + ".log");
        command = JavaProcess.jar(Installation.serviceJar(name))
                .name("The " + name)
                // Boot would read an application.properties in the user's current folder.
                .workingFolder(stack.folder("logs"))
                .jvmOptions("-Xmx256m", "-XX:+UseSerialGC")
                .service(stack.bootstrapServers(), stack.database(name), port)
                // As a static member it takes its partitions back at once after a kill.
                .env("spring.kafka.consumer.properties.group.instance.id", "local");
    }

    /** Passed in the environment, since any user can read a command line. */
    public Service with(Map<String, String> settings) {
        settings.forEach(command::env);
        return this;
    }

    public Service quickStart() {
        command.quickStart();
        return this;
    }

    public void start() {
        Ports.requireFree(port, "the " + name);
        process = command.start(log);
    }

    public void awaitReady() {
        process().awaitUrl(url() + "/actuator/health/readiness");
    }

    public JavaProcess process() {
        return Objects.requireNonNull(process, "not started");
    }

    public String name() {
        return name;
    }

    public String url() {
        return "http://" + Ports.LOOPBACK + ":" + port;
    }

    @Override
    public void close() {
        JavaProcess started = process;
        if (started != null) {
            started.terminate();
        }
    }
}
