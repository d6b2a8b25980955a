package dev.once.internal.outbox;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What an HTTP attempt makes of its message.
 *
 * @param delay how long a {@code retrying} message waits
 * @param replyBody an excerpt without secrets
 * @param error what went wrong, in the same words for the same cause
 */
record Result(
        StoredMessage message,
        Verdict verdict,
        DeliveryStatus status,
        Duration delay,
        @Nullable Integer replyStatus,
        @Nullable String replyBody,
        @Nullable String error) {

    private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(1);

    static Result of(
            Route route, StoredMessage message, Verdict verdict, @Nullable Answer answer, @Nullable String error) {
        DeliveryStatus status = verdict.status(route.deduplicates());
        Duration delay = Duration.ZERO;
        if (status == DeliveryStatus.RETRYING) {
            delay = Backoff.after(message.attempt(), LONGEST_BACKOFF);
            if (answer != null && answer.retryAfter().compareTo(delay) > 0) {
                delay = answer.retryAfter();
            }
        }
        return new Result(
                message,
                verdict,
                status,
                delay,
                answer == null ? null : answer.status(),
                answer == null ? null : answer.excerpt(),
                error);
    }

    boolean locksOut() {
        return verdict == Verdict.LOCKED_OUT;
    }
}
