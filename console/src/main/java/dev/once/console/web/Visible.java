package dev.once.console.web;

import java.util.regex.Pattern;

/** Shows the characters that would otherwise hide, reorder text, or act on a terminal. */
final class Visible {
    private static final Pattern ACTIVE =
            Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069&&[^\\n\\t]]");

    private Visible() {}

    static String text(String text) {
        return isPlain(text)
                ? text
                : ACTIVE.matcher(text)
                        .replaceAll(found ->
                                "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }

    // An export passes millions of cells through here.
    private static boolean isPlain(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }
}
