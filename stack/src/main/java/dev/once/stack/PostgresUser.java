package dev.once.stack;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The account that PostgreSQL's programs run under: the caller's own, or {@code nobody} for root, which PostgreSQL
 * refuses. That account may be unable to reach the data folder by its path (under /root, say), so it is handed the
 * folder already open, as a file descriptor. No permission is loosened and no capability is kept.
 */
final class PostgresUser {

    static final boolean CALLER_IS_ROOT = Programs.run(List.of("id", "-u")).equals("0");

    private static final int NOBODY = 65_534;

    private PostgresUser() {}

    /** The path by which a command from {@link #command(Path, List)} reaches the folder. */
    static String pathTo(Path folder) {
        return CALLER_IS_ROOT ? "/proc/self/fd/7" : folder.toString();
    }

    static List<String> command(Path folder, List<String> program) {
        if (!CALLER_IS_ROOT) {
            return program;
        }
        Path setpriv = Programs.find("setpriv")
                .orElseThrow(() -> new StackException("PostgreSQL does not run as root, and setpriv, which starts it"
                        + " as another user, is missing. Install util-linux, or run this as an ordinary user."));
        List<String> command =
                new ArrayList<>(List.of("/bin/sh", "-c", "exec 7<\"$0\" && exec \"$@\"", folder.toString()));
        command.addAll(List.of(setpriv.toString(), "--reuid=" + NOBODY, "--regid=" + NOBODY));
        command.addAll(List.of("--clear-groups", "--no-new-privs"));
        command.addAll(program);
        return command;
    }

    /** Makes the folder that account's own, also one that root has copied from a backup. */
    static void give(Path folder) {
        if (CALLER_IS_ROOT) {
            Programs.run(List.of("chown", "-hR", NOBODY + ":" + NOBODY, "--", folder.toString()));
        }
    }
}
