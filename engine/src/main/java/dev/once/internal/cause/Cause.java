package dev.once.internal.cause;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The event that a handler is applying on this thread: what the outbox needs to know of it. */
public interface Cause {

    /** The event being applied, or null outside a handler. */
    static @Nullable Cause current() {
        return CauseScope.CURRENT.get();
    }

    /** The event's key in the ledger: a digest of consumer, source and id. */
    UUID ledgerKey();

    /** The record's W3C {@code traceparent}, as it came. */
    @Nullable
    String traceParent();

    /** The record's W3C {@code tracestate}, as it came. */
    @Nullable
    String traceState();

    /** Whether the event may have been applied before, in a part of the database's history that a restore has lost. */
    boolean followsRestore();

    /** Counts a message of this event, and returns how many of that destination and type came before it. */
    int nextPlace(String destination, String type);
}
