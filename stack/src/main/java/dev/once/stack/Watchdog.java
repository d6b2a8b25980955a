package dev.once.stack;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;

/**
 * Runs a shell command when this JVM ends, even by SIGKILL, which no shutdown hook sees. A small shell waits on a pipe
 * that the system closes when the JVM is gone.
 */
final class Watchdog {

    private final Process shell;

    /** The script finds the argument in {@code $1}. */
    Watchdog(String script, String argument) throws IOException {
        List<String> command = List.of("/bin/sh", "-c", "trap '' INT TERM HUP; read -r _; " + script, "sh", argument);
        shell = new ProcessBuilder(Programs.inOwnSession(command))
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
    }

    void cancel() {
        // Through the handle, since Process.destroyForcibly also closes the pipe.
        shell.toHandle().destroyForcibly();
    }
}
