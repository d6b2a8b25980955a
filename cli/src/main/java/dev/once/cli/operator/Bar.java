package dev.once.cli.operator;

import dev.once.cli.Progress;
import java.io.PrintWriter;
import tools.jackson.databind.JsonNode;

/** Shows how far long work has come: as a bar on a terminal, and elsewhere as a line every few seconds. */
final class Bar implements AutoCloseable {
    private static final int WIDTH = 30;

    private final PrintWriter err;
    private final boolean redraws;
    private final Progress lines;
    private int drawn;

    @SuppressWarnings("SystemConsoleNull")
    Bar(PrintWriter err) {
        this.err = err;
        this.redraws = System.console() != null;
        this.lines = new Progress(err, "%d%%");
    }

    void show(JsonNode progress) {
        long done = progress.path("done").asLong();
        long total = progress.path("total").asLong();
        int percent = (int) Math.min(100, 100 * done / Math.max(1, total));
        if (!redraws) {
            lines.reached(percent);
        } else if (total > 0) {
            int filled = percent * WIDTH / 100;
            draw("[" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " + percent + "%  " + Screen.count(done)
                    + " of " + Screen.count(total));
        }
    }

    void say(String note) {
        close();
        new Screen(err).line(note);
    }

    @Override
    public void close() {
        if (drawn > 0) {
            draw("");
            err.print('\r');
            err.flush();
        }
    }

    private void draw(String text) {
        err.print("\r" + text + " ".repeat(Math.max(0, drawn - text.length())));
        err.flush();
        drawn = text.length();
    }
}
