package dev.once.internal.parking;

import java.util.Arrays;
import java.util.Locale;

/** Why a record is parked. */
public enum Reason {
    MALFORMED,
    UNKNOWN_TYPE,
    CONFLICT,
    FAILED,
    HELD,
    WAITING,
    TOO_OLD;

    /** As in the {@code reason} column. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static Reason labelled(String label) {
        return Arrays.stream(values())
                .filter(reason -> reason.label().equalsIgnoreCase(label))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("A reason is one of "
                        + Arrays.stream(values()).map(Reason::label).toList()));
    }
}
