package dev.once.cli.publish;

/**
 * One value of a row.
 *
 * @param looseName the name as {@link #loose} gives it
 */
record Field(String name, String looseName, Kind kind, String text) {

    enum Kind {
        /** A CSV value, whose type is not known yet. It is text unless the event's schema says otherwise. */
        CELL,
        STRING,
        /** Any other JSON value, as it is written. */
        JSON
    }

    static Field of(String name, Kind kind, String text) {
        return new Field(name, loose(name), kind, text);
    }

    /** Makes {@code Event ID}, {@code event_id} and {@code eventId} one name. */
    static String loose(String name) {
        StringBuilder loose = new StringBuilder(name.length());
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (Character.isLetterOrDigit(c)) {
                loose.append(Character.toLowerCase(c));
            }
        }
        return loose.toString();
    }

    Field with(Kind newKind, String newText) {
        return new Field(name, looseName, newKind, newText);
    }

    boolean isNull() {
        return kind == Kind.JSON && text.equals("null");
    }
}
