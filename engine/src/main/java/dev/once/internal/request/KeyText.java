package dev.once.internal.request;

import java.util.List;
import org.springframework.http.HttpStatus;

/** Reads an idempotency key: bare, or quoted as a structured field's string (RFC 9651). */
final class KeyText {
    static final String HEADER = "Idempotency-Key";
    static final String FIELD = "idempotencyKey";
    private static final int MAX_LENGTH = 300;

    private KeyText() {}

    /** The one key that a request gives, in however many places. */
    static String of(List<String> given) {
        if (given.isEmpty()) {
            throw unusable("This request needs an %s header, or an %s field.".formatted(HEADER, FIELD));
        }
        String key = parse(given.get(0));
        for (String other : given.subList(1, given.size())) {
            if (!parse(other).equals(key)) {
                throw unusable("The request has two different idempotency keys. Send one.");
            }
        }
        return key;
    }

    static Answered unusable(String why) {
        return new Answered(Answer.problem(HttpStatus.BAD_REQUEST, why), Verdict.UNUSABLE);
    }

    private static String parse(String text) {
        String key = text.startsWith("\"") ? unquote(text) : text;
        if (key.isBlank() || key.length() > MAX_LENGTH || !key.chars().allMatch(c -> c >= ' ' && c <= '~')) {
            throw unusable("An %s has 1 to %d printable ASCII characters.".formatted(HEADER, MAX_LENGTH));
        }
        return key;
    }

    private static String unquote(String text) {
        StringBuilder key = new StringBuilder();
        int at = 1;
        for (; at < text.length() && text.charAt(at) != '"'; at++) {
            if (text.charAt(at) == '\\' && (++at == text.length() || "\"\\".indexOf(text.charAt(at)) < 0)) {
                throw unusable("In a quoted %s, a backslash stands only before \" or \\.".formatted(HEADER));
            }
            key.append(text.charAt(at));
        }
        if (at != text.length() - 1) {
            throw unusable("A quoted %s ends with its closing quote.".formatted(HEADER));
        }
        return key.toString();
    }
}
