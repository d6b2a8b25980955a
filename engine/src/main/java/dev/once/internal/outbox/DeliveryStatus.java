package dev.once.internal.outbox;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Where a message stands, in the order that it passes through them. */
public enum DeliveryStatus {
    PENDING,
    HELD,
    READY,
    SENDING,
    RETRYING,
    FAILED,
    UNKNOWN,
    DELIVERED,
    DISCARDED;

    /** Those of a message that is neither delivered nor discarded. */
    public static final List<DeliveryStatus> OPEN = List.of(PENDING, HELD, READY, SENDING, RETRYING, FAILED, UNKNOWN);

    private final String label = name().toLowerCase(Locale.ROOT);

    public static DeliveryStatus labelled(String label) {
        return Arrays.stream(values())
                .filter(status -> status.label.equalsIgnoreCase(label))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("A delivery's status is one of "
                        + Arrays.stream(values()).map(DeliveryStatus::label).toList()));
    }

    /** Its name in the table, in metrics and for operators. */
    public String label() {
        return label;
    }
}
