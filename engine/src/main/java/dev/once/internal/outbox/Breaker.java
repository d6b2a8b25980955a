package dev.once.internal.outbox;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Slows a destination down once many messages in a row have got nowhere, so that a dead partner costs next to nothing and
 * its backlog does not turn into unknowns. Only first attempts count: one message that keeps failing slows no other.
 */
final class Breaker {
    private static final int THRESHOLD = 20;
    private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(5);

    private int failedInARow;
    private int probes;
    private long nextProbeAt;
    private boolean failuresAreUnknown;
    private @Nullable String trouble;

    void note(Result result) {
        switch (result.verdict()) {
            case TAKEN, REFUSED -> {
                failedInARow = 0;
                probes = 0;
                trouble = null;
            }
            case NOT_TAKEN, IN_DOUBT -> failed(result);
            case LOCKED_OUT, UNTRIED -> {}
        }
    }

    private void failed(Result result) {
        if (result.message().attempt() == 1 && !isOpen()) {
            failedInARow++;
        }
        failuresAreUnknown = result.status() == DeliveryStatus.UNKNOWN;
        nextProbeAt =
                System.nanoTime() + Backoff.after(probes + 1, LONGEST_BACKOFF).toNanos();
        String error = String.valueOf(result.error());
        if (error.startsWith(WebhookSender.NO_CONNECTION)) {
            trouble = error;
        } else {
            trouble = isOpen() ? "Attempts keep failing, so they are spaced out" : null;
        }
    }

    boolean isOpen() {
        return failedInARow >= THRESHOLD;
    }

    /** How many attempts may test the partner now. */
    int probeSize(int concurrency) {
        if (System.nanoTime() - nextProbeAt < 0) {
            return 0;
        }
        return failuresAreUnknown ? 1 : concurrency;
    }

    void started() {
        probes += isOpen() ? 1 : 0;
    }

    @Nullable
    String trouble() {
        return trouble;
    }
}
