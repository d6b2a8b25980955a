package dev.once.internal.json;

/** Input that cannot be read. The message names the cause, and may quote the input, so it does not belong in a log. */
public final class MalformedException extends Exception {
    private static final long serialVersionUID = 1L;

    public MalformedException(String cause) {
        super(cause, null, false, false);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
