package dev.once.internal.outbox;

/** What an HTTP attempt says about whether the receiver has the message. */
enum Verdict {
    TAKEN,
    /** It will never take this message. */
    REFUSED,
    /** It surely did not take the message, and may later. */
    NOT_TAKEN,
    IN_DOUBT,
    /** It takes nothing from us until someone mends the credentials or the address. */
    LOCKED_OUT,
    /** The request was never made. */
    UNTRIED;

    static Verdict of(int status, boolean hasRetryAfter) {
        return switch (status) {
            case 401, 403, 410 -> LOCKED_OUT;
            case 429, 503 -> NOT_TAKEN;
            case 409 -> hasRetryAfter ? NOT_TAKEN : REFUSED;
            default ->
                switch (status / 100) {
                    case 2 -> TAKEN;
                    case 3, 4 -> REFUSED;
                    default -> IN_DOUBT;
                };
        };
    }

    DeliveryStatus status(boolean receiverDeduplicates) {
        return switch (this) {
            case TAKEN -> DeliveryStatus.DELIVERED;
            case REFUSED -> DeliveryStatus.FAILED;
            case NOT_TAKEN -> DeliveryStatus.RETRYING;
            case IN_DOUBT -> receiverDeduplicates ? DeliveryStatus.RETRYING : DeliveryStatus.UNKNOWN;
            case LOCKED_OUT, UNTRIED -> DeliveryStatus.READY;
        };
    }
}
