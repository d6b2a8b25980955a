package dev.once.internal.database;

/** PostgreSQL's {@code text} holds no NUL, and UTF-8 has no form for half a surrogate pair. */
public final class Text {

    private Text() {}

    /** Whether a {@code text} column gives this string back unchanged. */
    public static boolean isStorable(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == 0 || Character.isSurrogate(c)) {
                return text.codePoints().noneMatch(Text::isUnstorable);
            }
        }
        return true;
    }

    /** The start of a message or name, with what cannot be stored written as an escape. For people to read. */
    public static String excerpt(String text, int maxLength) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().limit(maxLength).forEach(c -> {
            if (isUnstorable(c)) {
                shown.append("\\u%04x".formatted(c));
            } else {
                shown.appendCodePoint(c);
            }
        });
        return text.codePointCount(0, text.length()) > maxLength ? shown + "…" : shown.toString();
    }

    private static boolean isUnstorable(int codePoint) {
        return codePoint == 0 || Character.getType(codePoint) == Character.SURROGATE;
    }
}
