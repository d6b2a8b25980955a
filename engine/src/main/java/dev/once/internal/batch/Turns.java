package dev.once.internal.batch;

import java.time.Duration;

/**
 * Handlers that do not sort their writes deadlock when their batches overlap, and each deadlock costs a second. After
 * one, the consumer's transactions take turns for a while, and for longer if it happens again.
 */
final class Turns {
    private static final long FIRST_NANOS = Duration.ofSeconds(30).toNanos();
    private static final long LONGEST_NANOS = Duration.ofMinutes(15).toNanos();

    private long spell;
    private long began = System.nanoTime();

    synchronized boolean areTaken() {
        return System.nanoTime() - began < spell;
    }

    synchronized void deadlocked() {
        if (!areTaken()) {
            boolean again = System.nanoTime() - began < spell + FIRST_NANOS;
            spell = again ? Math.max(FIRST_NANOS, Math.min(LONGEST_NANOS, 2 * spell)) : FIRST_NANOS;
            began = System.nanoTime();
        }
    }
}
