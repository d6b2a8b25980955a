package dev.once.internal.json;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.databind.ObjectReader;

/** A checked JSON value. A container is a stretch of the scanned text, and is scanned for its members when asked. */
public final class JsonValue {
    private static final char[] NO_TEXT = {};

    record Member(String name, JsonValue value) {}

    /** The sum leaves out an object's wanted members. Most of them are the envelope's, and never need a fingerprint. */
    private record Contents(long sum, int size, List<Member> members) {}

    private final JsonScanner scanner;
    private final JsonToken token;
    // Not for a string, or an object that is opened.
    private final long fingerprint;
    private String scalar = "";
    private char[] text = NO_TEXT;
    private int start;
    private int end;
    private @Nullable Contents contents;
    private byte @Nullable [] utf8;

    private JsonValue(JsonScanner scanner, JsonToken token, long fingerprint) {
        this.scanner = scanner;
        this.token = token;
        this.fingerprint = fingerprint;
    }

    static JsonValue scalar(JsonScanner scanner, JsonToken token, String scalar, long fingerprint) {
        JsonValue value = new JsonValue(scanner, token, fingerprint);
        value.scalar = scalar;
        return value;
    }

    static JsonValue unopened(JsonScanner scanner, JsonToken token, char[] text, int start, int end, long fingerprint) {
        JsonValue value = new JsonValue(scanner, token, fingerprint);
        value.text = text;
        value.start = start;
        value.end = end;
        return value;
    }

    static JsonValue container(
            JsonScanner scanner,
            JsonToken token,
            char[] text,
            int start,
            int end,
            long sum,
            int size,
            List<Member> members) {
        JsonValue value = unopened(
                scanner, token, text, start, end, Fingerprints.container(token == JsonToken.START_OBJECT, sum));
        value.contents = new Contents(sum, size, members);
        return value;
    }

    /** Notes the bytes that this value is the whole of. */
    JsonValue writtenAs(byte[] bytes) {
        utf8 = bytes;
        return this;
    }

    public boolean isObject() {
        return token == JsonToken.START_OBJECT;
    }

    public boolean isString() {
        return token == JsonToken.VALUE_STRING;
    }

    public boolean isNumber() {
        return token.isNumeric();
    }

    /** A string's content, or a number as it was written. */
    public String scalar() {
        return scalar;
    }

    /** How many fields or elements a container has. */
    public int size() throws MalformedException {
        return contents().size();
    }

    /** The member under one of the scanner's wanted names; null if it is missing, or is JSON's null. */
    public @Nullable JsonValue member(String name) throws MalformedException {
        JsonValue value = find(name);
        return value == null || value.token == JsonToken.VALUE_NULL ? null : value;
    }

    public boolean has(String name) throws MalformedException {
        return find(name) != null;
    }

    /** Blind to field order, white space, escapes and the spelling of numbers. */
    public long fingerprint() throws MalformedException {
        return fingerprintWithout(List.of());
    }

    /** The fingerprint that this value would have without these fields. Each is a path of wanted names. */
    public long fingerprintWithout(List<List<String>> paths) throws MalformedException {
        if (!isObject() || (paths.isEmpty() && contents == null)) {
            return isString() ? Fingerprints.string(scalar) : fingerprint;
        }
        long sum = contents().sum();
        for (Member member : contents().members()) {
            List<List<String>> inner = within(member.name(), paths);
            sum += inner == null
                    ? 0
                    : Fingerprints.named(member.name(), member.value().fingerprintWithout(inner));
        }
        return Fingerprints.container(true, sum);
    }

    /** The paths that go on inside a member, or null if one names it whole. */
    private static @Nullable List<List<String>> within(String name, List<List<String>> paths) {
        List<List<String>> inner = new ArrayList<>(0);
        for (List<String> path : paths) {
            if (path.get(0).equals(name)) {
                if (path.size() == 1) {
                    return null;
                }
                inner.add(path.subList(1, path.size()));
            }
        }
        return inner;
    }

    @Nullable
    Object read(ObjectReader reader) {
        // Jackson binds from bytes faster than from characters.
        if (utf8 != null && token.isStructStart()) {
            return reader.readValue(utf8);
        }
        try (JsonParser parser = parser(reader)) {
            return reader.readValue(parser);
        }
    }

    private JsonParser parser(ObjectReader reader) {
        if (token.isStructStart()) {
            return reader.createParser(text, start, end - start);
        }
        if (!isString()) {
            return reader.createParser(scalar);
        }
        StringBuilder quoted = new StringBuilder().append('"');
        JsonStringEncoder.getInstance().quoteAsString(scalar, quoted);
        return reader.createParser(quoted.append('"').toString());
    }

    private @Nullable JsonValue find(String name) throws MalformedException {
        for (Member member : contents().members()) {
            if (member.name().equals(name)) {
                return member.value();
            }
        }
        return null;
    }

    private Contents contents() throws MalformedException {
        if (contents == null) {
            contents =
                    token.isStructStart() ? scanner.scan(text, start, end).contents() : new Contents(0, 0, List.of());
        }
        return contents;
    }
}
