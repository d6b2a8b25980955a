package dev.once;

/**
 * Thrown by an {@link EventHandler} whose event needs another one first. Its writes roll back, and it is tried again
 * after each event of its key, and on a timer.
 */
public final class NotYet extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public NotYet(String why) {
        super(why, null, false, false);
    }
}
