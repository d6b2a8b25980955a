package dev.once.internal.batch;

import dev.once.internal.envelope.Partition;
import org.jspecify.annotations.Nullable;

/** A batch was not begun: its consumer is paused, or a checkpoint is behind what its reader has committed. */
public final class Interruption extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient @Nullable Partition outOfStep;

    private Interruption(String message, @Nullable Partition outOfStep) {
        super(message, null, false, false);
        this.outOfStep = outOfStep;
    }

    static Interruption paused() {
        return new Interruption("The consumer is paused", null);
    }

    static Interruption outOfStep(Partition partition) {
        return new Interruption("The checkpoint of " + partition + " has gone back", partition);
    }

    public @Nullable Partition partitionOutOfStep() {
        return outOfStep;
    }
}
