package dev.once.stack.sandbox;

import java.time.Duration;

/** How a sandbox partner misbehaves. Each share is from 0 to 1, and the seed decides which requests it hits. */
public record Faults(long seed, double slowShare, Duration delay, double failingShare, double lostShare) {
    public static final Faults NONE = seeded(0);

    public static Faults seeded(long seed) {
        return new Faults(seed, 0, Duration.ZERO, 0, 0);
    }

    public Faults slow(double share, Duration by) {
        return new Faults(seed, share, by, failingShare, lostShare);
    }

    /** Answers 503 or 500, half each, without taking the message. */
    public Faults failing(double share) {
        return new Faults(seed, slowShare, delay, share, lostShare);
    }

    /** Takes the message, then drops the connection. */
    public Faults losingAnswers(double share) {
        return new Faults(seed, slowShare, delay, failingShare, share);
    }
}
