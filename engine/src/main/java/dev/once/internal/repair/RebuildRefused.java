package dev.once.internal.repair;

/** A projection cannot be rebuilt as things stand. The live tables are untouched. */
public final class RebuildRefused extends RuntimeException {
    private static final long serialVersionUID = 1L;

    RebuildRefused(String why) {
        super(why);
    }
}
