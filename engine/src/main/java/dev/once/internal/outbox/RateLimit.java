package dev.once.internal.outbox;

import java.time.Duration;

/** A token bucket that holds a twentieth of a second's worth, and at least one message. */
final class RateLimit {
    private final double perSecond;
    private double tokens = 1;
    private long filledAt = System.nanoTime();

    RateLimit(double perSecond) {
        this.perSecond = perSecond;
    }

    int available() {
        if (Double.isInfinite(perSecond)) {
            return Integer.MAX_VALUE;
        }
        long now = System.nanoTime();
        tokens = Math.min(1 + perSecond / 20, tokens + (now - filledAt) / 1e9 * perSecond);
        filledAt = now;
        return (int) tokens;
    }

    void use(int messages) {
        tokens -= messages;
    }

    Duration untilNext() {
        return available() > 0 ? Duration.ZERO : Duration.ofNanos((long) Math.ceil((1 - tokens) / perSecond * 1e9));
    }
}
