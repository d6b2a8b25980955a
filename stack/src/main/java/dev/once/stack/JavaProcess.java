package dev.once.stack;

import java.io.File;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Another JVM, which can be stopped, killed and frozen, and which is killed if this one ends first. */
public final class JavaProcess implements AutoCloseable {

    private static final int HTTP_TIMEOUT_MILLIS = 5_000;

    private final Child child;

    private JavaProcess(Child child) {
        this.child = child;
    }

    public static Builder jar(Path jar) {
        return new Builder(
                String.valueOf(jar.getFileName()),
                List.of("-jar", jar.toAbsolutePath().toString()));
    }

    /** Runs a main class from this JVM's own class path. */
    public static Builder mainClass(Class<?> main) {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !entry.isEmpty())
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(Collectors.joining(File.pathSeparator));
        return new Builder(main.getSimpleName(), List.of("-cp", classPath, main.getName()));
    }

    /** Waits until the URL answers 200. Throws, with the end of the log, if the process ends first. */
    public void awaitUrl(String url) {
        await(() -> answers(URI.create(url)));
    }

    /** Waits until the condition holds. Throws, with the end of the log, if the process ends first. */
    public void await(BooleanSupplier condition) {
        child.await(condition);
    }

    /** Sends SIGTERM, waits for the end, and returns the exit code. */
    public int terminate() {
        return child.stop("TERM");
    }

    /** Sends SIGKILL, waits for the end, and returns the exit code, which is 137 if the signal ended it. */
    public int kill() {
        return child.kill();
    }

    /** Sends SIGSTOP. */
    public void freeze() {
        child.signal("STOP");
    }

    /** Sends SIGCONT. */
    public void thaw() {
        child.signal("CONT");
    }

    public boolean isAlive() {
        return child.process().isAlive();
    }

    public long pid() {
        return child.process().pid();
    }

    public Path log() {
        return child.log();
    }

    /** Completes with the exit code. */
    public CompletableFuture<Integer> onExit() {
        return child.process().onExit().thenApply(Process::exitValue);
    }

    /** An exception that says what happened to this process and shows the end of its log. */
    public StackException failure(String what) {
        return child.failure(what);
    }

    /** Kills the process. */
    @Override
    public void close() {
        kill();
    }

    private static boolean answers(URI uri) {
        try {
            HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
            connection.setConnectTimeout(HTTP_TIMEOUT_MILLIS);
            connection.setReadTimeout(HTTP_TIMEOUT_MILLIS);
            try {
                return connection.getResponseCode() == HttpURLConnection.HTTP_OK;
            } finally {
                connection.disconnect();
            }
        } catch (IOException notYet) {
            return false;
        }
    }

    /** What to run. One builder can start any number of processes. */
    public static final class Builder {

        private final List<String> target;
        private final List<String> jvmOptions = new ArrayList<>();
        private final List<String> arguments = new ArrayList<>();
        private final Map<String, String> environment = new HashMap<>();
        private String name;
        private Path workingFolder = Path.of("").toAbsolutePath();

        private Builder(String name, List<String> target) {
            this.name = name;
            this.target = target;
        }

        /** What messages call the process. */
        public Builder name(String name) {
            this.name = name;
            return this;
        }

        public Builder workingFolder(Path folder) {
            workingFolder = folder;
            return this;
        }

        public Builder jvmOptions(String... options) {
            jvmOptions.addAll(List.of(options));
            return this;
        }

        /** Trades peak speed for a start that takes about half the processor time. */
        public Builder quickStart() {
            return jvmOptions("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
        }

        public Builder arguments(String... values) {
            arguments.addAll(List.of(values));
            return this;
        }

        public Builder env(String variable, String value) {
            environment.put(variable, value);
            return this;
        }

        /** Points a Spring Boot service at a broker and a database, and gives it its port. */
        public Builder service(String bootstrapServers, Database database, int port) {
            return env("SPRING_KAFKA_BOOTSTRAP_SERVERS", bootstrapServers)
                    .env("SPRING_DATASOURCE_URL", database.url())
                    .env("SPRING_DATASOURCE_USERNAME", database.username())
                    .env("SPRING_DATASOURCE_PASSWORD", database.password())
                    .env("SERVER_PORT", Integer.toString(port));
        }

        /** Starts the process, appending its output to the log file. */
        public JavaProcess start(Path log) {
            List<String> command = new ArrayList<>();
            command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
            command.addAll(jvmOptions);
            command.addAll(target);
            command.addAll(arguments);
            ProcessBuilder builder = new ProcessBuilder(command).directory(workingFolder.toFile());
            // Settings that the user's shell holds for another service must not point this one at real systems.
            builder.environment()
                    .keySet()
                    .removeIf(key -> key.matches("(?i)(SPRING|SERVER|MANAGEMENT|ONCE|SHOP)[_.].*"));
            builder.environment().putAll(environment);
            return new JavaProcess(new Child(name, builder, log, "KILL"));
        }
    }
}
