package dev.once.internal.cause;

/** Tells whether the consumers have looked for a {@link DatabaseRestored} since this instance started. */
public interface RestoreCheck {
    boolean isDone();
}
