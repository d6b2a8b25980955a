package dev.once.console.job;

import dev.once.console.filter.Filter;

/** What jobs do. */
public interface Work {

    /** Follows long work, on the thread that does it. */
    @FunctionalInterface
    interface Watcher {

        /** Returns whether to go on. */
        boolean step(Outcome soFar, long done, long total);
    }

    Outcome carryOut(String action, Filter filter, Watcher watcher);

    /** Whether work that was cut short may start again with no operator looking. */
    boolean isRepeatable(String action);
}
