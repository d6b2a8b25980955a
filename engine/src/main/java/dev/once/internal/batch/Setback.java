package dev.once.internal.batch;

import dev.once.internal.database.Failures;
import java.util.List;

/** The surroundings failed. Nothing of the batch was parked, and all of it must be tried again later. */
public final class Setback extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient List<Item> suspects;

    public Setback(Throwable cause, List<Item> suspects) {
        super(Failures.name(cause), cause, false, false);
        this.suspects = suspects;
    }

    /** The items whose reading or handling was under way. None if the failure had nothing to do with them. */
    public List<Item> suspects() {
        return suspects;
    }
}
