package dev.once.console.web;

/** Ends a request with this status and message. Wrong input is an {@link IllegalArgumentException}, and a 400. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    public Refusal(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    int status() {
        return status;
    }
}
