package dev.once.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;

/** Says every few seconds how far long work has come. Short work prints nothing. */
public final class Progress {

    private static final long INTERVAL_NANOS = Duration.ofSeconds(3).toNanos();

    private final PrintWriter out;
    private final String format;
    private long lastShown = System.nanoTime();

    /** The format takes the count, as in {@code "checked %,d rows"}. */
    public Progress(PrintWriter out, String format) {
        this.out = out;
        this.format = format;
    }

    public void reached(long count) {
        long now = System.nanoTime();
        if (now - lastShown >= INTERVAL_NANOS) {
            lastShown = now;
            out.println("  " + String.format(Locale.ROOT, format, count));
        }
    }
}
