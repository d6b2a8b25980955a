package dev.once.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The packaged {@code bin/once}, run in a folder that also serves as its temporary folder. */
public final class OnceProcess implements AutoCloseable {

    public static final Duration PATIENCE = Duration.ofMinutes(4);

    private static final String LAUNCHER =
            Path.of("target/dist/once/bin/once").toAbsolutePath().toString();

    private final Path log;
    private final Process process;

    public OnceProcess(Path folder, String... arguments) throws IOException {
        log = Files.createTempFile(folder, arguments[0], ".log");
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of(LAUNCHER), Stream.of(arguments)).toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("ONCE_JAVA_OPTS", "-Djava.io.tmpdir=.");
        process = builder.start();
    }

    public OnceProcess input(String text) throws IOException {
        try (var in = process.outputWriter()) {
            in.write(text);
        }
        return this;
    }

    /** Waits for the end, and returns all that was printed. */
    public String exitsWith(int code) throws IOException {
        await().atMost(PATIENCE).until(() -> !process.isAlive());
        assertThat(process.exitValue()).as(Files.readString(log)).isEqualTo(code);
        return Files.readString(log);
    }

    public String awaitOutput(String text) throws IOException {
        await().atMost(PATIENCE).until(() -> Files.readString(log).contains(text) || !process.isAlive());
        assertThat(Files.readString(log)).contains(text);
        return Files.readString(log);
    }

    public List<ProcessHandle> descendants() {
        return process.descendants().toList();
    }

    /** Sends SIGTERM, which takes the same way as Ctrl-C. */
    @Override
    public void close() {
        process.destroy();
        await().atMost(PATIENCE).until(() -> !process.isAlive());
    }
}
