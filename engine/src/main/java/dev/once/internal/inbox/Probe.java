package dev.once.internal.inbox;

import dev.once.internal.database.Failures;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Remembers whether a repeated call to Kafka or the database is being answered. A call that hangs counts as failed. */
final class Probe {
    private static final long SILENCE_NANOS = Duration.ofSeconds(10).toNanos();

    private volatile @Nullable String failure;
    private volatile long lastSuccess = System.nanoTime();
    private volatile boolean everAnswered;

    void run(Runnable call) {
        try {
            call.run();
            lastSuccess = System.nanoTime();
            everAnswered = true;
            failure = null;
        } catch (RuntimeException | Error e) {
            failure = Failures.name(e);
        }
    }

    boolean hasAnswered() {
        return everAnswered;
    }

    @Nullable
    String failure() {
        String last = failure;
        return last == null && System.nanoTime() - lastSuccess > SILENCE_NANOS ? "no answer" : last;
    }
}
