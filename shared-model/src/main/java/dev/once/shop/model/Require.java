package dev.once.shop.model;

import org.jspecify.annotations.Nullable;

/** The checks behind the shop's records. Each refusal is an {@link IllegalArgumentException} that names the field. */
public final class Require {
    public static final int MAX_ID_LENGTH = 1_024;

    private Require() {}

    public static <T> T present(String field, @Nullable T value) {
        if (value == null) {
            throw new IllegalArgumentException(field + " is missing or null");
        }
        return value;
    }

    public static void positive(String field, long value) {
        if (value <= 0) {
            throw new IllegalArgumentException(field + " must be a positive whole number, not " + value);
        }
    }

    /** An id must come back from a {@code text} column as it went in, or two ids could merge. */
    public static void id(String field, @Nullable String value) {
        String id = present(field, value);
        int characters = 0;
        for (int i = 0; i < id.length(); characters++) {
            int c = id.codePointAt(i);
            if (c == 0 || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)) {
                throw new IllegalArgumentException(field + " holds NUL or half a surrogate pair");
            }
            i += Character.charCount(c);
        }
        if (characters == 0 || characters > MAX_ID_LENGTH) {
            throw new IllegalArgumentException(
                    field + " must have 1 to " + MAX_ID_LENGTH + " characters, not " + characters);
        }
    }
}
