package dev.once.stack;

/** A server or process could not be started or reached. The message is written for the person at the terminal. */
public final class StackException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public StackException(String message) {
        super(message);
    }

    public StackException(String message, Throwable cause) {
        super(message + ": " + cause, cause);
    }
}
