package dev.once.internal.outbox;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Waits that double from 200 ms. Each is cut by up to half at random, so that retries do not come in waves. */
final class Backoff {
    private static final long FIRST_MILLIS = 200;

    private Backoff() {}

    static Duration after(int failures, Duration longest) {
        long millis = Math.min(longest.toMillis(), FIRST_MILLIS << Math.min(Math.max(failures - 1, 0), 20));
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis / 2, millis + 1));
    }
}
