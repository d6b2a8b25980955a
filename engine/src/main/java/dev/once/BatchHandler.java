package dev.once;

import java.util.List;

/**
 * Applies many events in a few statements: load what they touch, fold them in memory, store the result. All three steps
 * run inside the consumer's Spring transaction. The result must not depend on where the batches are cut.
 */
@FunctionalInterface
public interface BatchHandler<T> {

    /** Reads the rows that these events may touch. Some of them may never be applied to the fold. */
    Fold<T> load(List<Event<T>> events);

    /** The state of one batch, between its load and its store. */
    interface Fold<T> {

        /**
         * Applies the next event in memory, and sends its outbox messages. An answer other than {@link Outcome#APPLIED}
         * must leave the state as it was.
         */
        Outcome apply(Event<T> event);

        /** Writes what the events changed. */
        void store();
    }
}
