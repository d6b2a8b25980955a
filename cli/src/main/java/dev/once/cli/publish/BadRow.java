package dev.once.cli.publish;

import dev.once.internal.database.Text;

/** Why a row cannot be published. */
final class BadRow extends Exception {

    private static final long serialVersionUID = 1L;
    private static final int SHOWN_CHARACTERS = 60;

    BadRow(String why) {
        super(why, null, false, false);
    }

    /** Names the column and quotes its value. */
    BadRow(Field field, String why) {
        this(shown(field.name()) + ": '" + shown(field.text()) + "' " + why);
    }

    static String shown(String text) {
        return Text.excerpt(text, SHOWN_CHARACTERS);
    }
}
