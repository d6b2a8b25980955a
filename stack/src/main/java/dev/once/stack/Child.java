package dev.once.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A process that writes to a log file and does not outlive this JVM. */
final class Child {

    private static final Duration START_LIMIT = Duration.ofMinutes(3);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(60);
    private static final Duration POLL = Duration.ofMillis(50);
    private static final int LOG_TAIL_BYTES = 4_000;

    private final String name;
    private final Path log;
    private final Process process;

    /** The process gets {@code orphanSignal} if this JVM ends before it. */
    Child(String name, ProcessBuilder builder, Path log, String orphanSignal) {
        this.name = name;
        this.log = log.toAbsolutePath();
        try {
            Files.createDirectories(this.log.getParent());
            process = builder.command(Programs.inOwnSession(builder.command()))
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.appendTo(this.log.toFile()))
                    .start();
            Watchdog watchdog = new Watchdog("kill -s " + orphanSignal + " \"$1\"", Long.toString(process.pid()));
            var unused = process.onExit().thenRun(watchdog::cancel);
        } catch (IOException e) {
            throw new StackException("Cannot start " + name, e);
        }
    }

    Process process() {
        return process;
    }

    Path log() {
        return log;
    }

    /** Waits until the condition holds. Throws, with the end of the log, if the process ends or takes too long. */
    void await(BooleanSupplier ready) {
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        while (!ready.getAsBoolean()) {
            if (endsWithin(POLL)) {
                throw failure("ended with exit code " + process.exitValue());
            }
            if (System.nanoTime() - deadline > 0) {
                throw failure("was not ready after " + START_LIMIT.toSeconds() + " s");
            }
        }
    }

    void signal(String signal) {
        // The process may end at any moment, which is no failure here.
        if (process.isAlive()) {
            Programs.run(List.of("/bin/sh", "-c", "kill -s " + signal + " " + process.pid() + " || true"));
        }
    }

    /** Sends the signal and returns the exit code, killing a process that does not end in time. */
    int stop(String signal) {
        signal(signal);
        signal("CONT");
        return endsWithin(STOP_LIMIT) ? process.exitValue() : kill();
    }

    int kill() {
        return Programs.exitCode(process.destroyForcibly());
    }

    StackException failure(String what) {
        return new StackException(name + " " + what + ". The end of its log, " + log + ":\n" + logTail());
    }

    private boolean endsWithin(Duration limit) {
        try {
            return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StackException("Stopped waiting for " + name, e);
        }
    }

    private String logTail() {
        try (InputStream in = Files.newInputStream(log)) {
            in.skipNBytes(Math.max(0, Files.size(log) - LOG_TAIL_BYTES));
            return new String(in.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            return "(not readable: " + e + ")";
        }
    }
}
