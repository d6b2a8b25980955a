package dev.once.internal.envelope;

import dev.once.internal.ledger.Identity;
import org.jspecify.annotations.Nullable;

/** What a record turned out to be. */
public sealed interface Reading {

    default @Nullable Envelope envelope() {
        return null;
    }

    default @Nullable Identity identity() {
        Envelope envelope = envelope();
        return envelope == null ? null : envelope.identity();
    }

    /** An event for a handler. */
    record Valid(Envelope envelope, Object data) implements Reading {}

    /** A sound envelope whose data has not been bound, in the hope that it is a copy. */
    record Skimmed(Envelope envelope) implements Reading {}

    /** A sound envelope whose type has no handler. */
    record UnknownType(Envelope envelope) implements Reading {}

    /** A type that the consumer ignores, or with no type a tombstone. */
    record Ignored(@Nullable String type) implements Reading {}

    /** A record that cannot be read, with as much as could be: by its identity a corrected one takes its place. */
    record Malformed(
            String error,
            @Nullable Identity identity,
            @Nullable Envelope envelope) implements Reading {}
}
