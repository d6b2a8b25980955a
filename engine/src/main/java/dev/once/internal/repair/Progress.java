package dev.once.internal.repair;

import dev.once.internal.batch.Tally;

/** Follows long work, on the thread that does it. */
@FunctionalInterface
public interface Progress {
    Progress NONE = (tally, done, total) -> true;

    /**
     * Called after each step.
     *
     * @param done rows or offsets passed, out of about {@code total}
     * @return whether to go on
     */
    boolean step(Tally tally, long done, long total);
}
