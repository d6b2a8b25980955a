package dev.once.cli;

import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keeps other people's text from acting on a terminal. */
public final class Terminal {

    // Control characters, line and paragraph separators, and the marks that reorder text.
    private static final Pattern ACTIVE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

    private Terminal() {}

    /** The text on one line, with each character that a terminal would obey written as JSON escapes it. */
    public static String safe(String text) {
        return ACTIVE.matcher(text)
                .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }

    /** The same, but line breaks stay. */
    static String lines(String text) {
        return text.lines().map(line -> safe(line.replace('\t', ' '))).collect(Collectors.joining("\n"));
    }
}
