package dev.once.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds and runs the machine's programs. */
public final class Programs {

    private Programs() {}

    /** The program of this name on the {@code PATH}. */
    public static Optional<Path> find(String name) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, name))
                .filter(program -> program.isAbsolute() && Files.isExecutable(program))
                .findFirst();
    }

    /** Whether the tests that need this program run. Under {@code CI=true} they always do, and fail without it. */
    public static boolean isThereOrRequired(String name) {
        return "true".equals(System.getenv("CI")) || find(name).isPresent();
    }

    /** Keeps the terminal's Ctrl-C from the command where the machine can, so that its parent stops things in order. */
    static List<String> inOwnSession(List<String> command) {
        return Stream.concat(find("setsid").map(Path::toString).stream(), command.stream())
                .toList();
    }

    /** Runs a command to its end and returns what it printed, or throws with that text if it failed. */
    static String run(List<String> command) {
        try {
            Process process = new ProcessBuilder(command)
                    .directory(new File("/"))
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
            if (exitCode(process) != 0) {
                throw new StackException(output);
            }
            return output;
        } catch (IOException e) {
            throw new StackException("Cannot run " + command.get(0), e);
        }
    }

    /** Waits for the end, even if interrupted. {@code onExit} would need the common pool, which others can fill. */
    static int exitCode(Process process) {
        try {
            return process.waitFor();
        } catch (InterruptedException e) {
            int exitCode = exitCode(process);
            Thread.currentThread().interrupt();
            return exitCode;
        }
    }
}
