package dev.once.internal.outbox;

import dev.once.Destination;
import dev.once.internal.database.Failures;
import dev.once.internal.database.Trip;
import java.lang.reflect.UndeclaredThrowableException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Runs a reply handler in the transaction that records the delivery. */
final class Replies {
    private static final int TRIES_WITHOUT_RESENDING = 60;
    private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(5);

    /** Rolls the handler's writes back. */
    private static final class Unrecorded extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unrecorded() {
            super(null, null, false, false);
        }
    }

    private final Route.Webhook route;
    private final Destination.ReplyHandler handler;
    private final Relaying shared;
    private final WebhookRows rows;

    Replies(Route.Webhook route, Destination.ReplyHandler handler, Relaying shared) {
        this.route = route;
        this.handler = handler;
        this.shared = shared;
        this.rows = new WebhookRows(shared.database().jdbc(), route);
    }

    /** The lane records what this returns like any result, which changes nothing where the handler has committed. */
    Result handle(MessageView message, Answer answer, Result withoutHandler) throws InterruptedException {
        if (answer.brokeOff()) {
            return Result.of(route, message.stored(), Verdict.IN_DOUBT, answer, "The answer broke off");
        }
        Result delivered = Result.of(route, message.stored(), Verdict.TAKEN, answer, null);
        for (int tries = 1; ; tries++) {
            try {
                shared.database().run(() -> settle(message, answer, delivered));
                return delivered;
            } catch (Unrecorded e) {
                return answer.isSuccess()
                        ? Result.of(route, message.stored(), Verdict.UNTRIED, answer, null)
                        : withoutHandler;
            } catch (RuntimeException | LinkageError | AssertionError e) {
                // A receiver that does not deduplicate cannot be asked again, so its answer is kept through an outage.
                boolean passing = Failures.of(e, List.of()) != Failures.Kind.OWN;
                if (route.deduplicates() || !passing || tries == TRIES_WITHOUT_RESENDING) {
                    String error = "The reply handler failed: " + answer.safe(Failures.describe(e));
                    return Result.of(route, message.stored(), Verdict.IN_DOUBT, answer, error);
                }
                Thread.sleep(Backoff.after(tries, LONGEST_BACKOFF).toMillis());
            }
        }
    }

    // The handler goes first, so that a slow one does not keep the destination locked.
    private void settle(MessageView message, Answer answer, Result delivered) {
        if (!takes(message, answer) && !answer.isSuccess()) {
            throw new Unrecorded();
        }
        DestinationQueue.pinPlans(shared.database().jdbc());
        shared.queue().lock();
        Trip trip = rows.trip();
        if (!rows.record(trip, List.of(delivered)).get()) {
            // Another relay or an operator has the message by now.
            throw new Unrecorded();
        }
        shared.queue().promote(trip, Collections.singleton(message.stored().keyHash()));
    }

    private boolean takes(MessageView message, Answer answer) {
        try {
            return handler.handle(message, answer);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new UndeclaredThrowableException(e);
        }
    }
}
