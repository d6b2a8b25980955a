package dev.once.internal.envelope;

import dev.once.internal.json.MalformedException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * A record's headers in one array, a fifth of the size of the client's objects. It is also how they are parked: for each
 * header a 4-byte length and the name, then a 4-byte length (-1 for null) and the value.
 */
public final class PackedHeaders {
    public static final PackedHeaders NONE = new PackedHeaders(new byte[0]);

    private final byte[] bytes;

    public PackedHeaders(byte[] bytes) {
        this.bytes = bytes;
    }

    public static PackedHeaders of(Headers headers) {
        Header[] all = headers.toArray();
        if (all.length == 0) {
            return NONE;
        }
        byte[][] parts = new byte[2 * all.length][];
        int size = 0;
        for (int i = 0; i < parts.length; i++) {
            parts[i] = i % 2 == 0 ? all[i / 2].key().getBytes(StandardCharsets.UTF_8) : all[i / 2].value();
            size += 4 + (parts[i] == null ? 0 : parts[i].length);
        }
        ByteBuffer packed = ByteBuffer.allocate(size);
        for (byte[] part : parts) {
            if (part == null) {
                packed.putInt(-1);
            } else {
                packed.putInt(part.length).put(part);
            }
        }
        return new PackedHeaders(packed.array());
    }

    public byte[] bytes() {
        return bytes;
    }

    public Headers unpack() {
        Headers headers = new RecordHeaders();
        for (int name = 0; name < bytes.length; name = after(after(name))) {
            int value = after(name);
            headers.add(lenient(name), length(value) < 0 ? null : Arrays.copyOfRange(bytes, value + 4, after(value)));
        }
        return headers;
    }

    /** The last value under this name. Bytes that are not UTF-8 are refused, as two values could become one. */
    public @Nullable String text(Name name) throws MalformedException {
        int value = find(name);
        if (value < 0) {
            return null;
        }
        String text = lenient(value);
        try {
            return text.indexOf('\uFFFD') < 0
                    ? text
                    : StandardCharsets.UTF_8
                            .newDecoder()
                            .decode(ByteBuffer.wrap(bytes, value + 4, length(value)))
                            .toString();
        } catch (CharacterCodingException e) {
            throw new MalformedException("the header " + name + " is not UTF-8 text");
        }
    }

    /** The last value under this name, for a header that is no part of the event. */
    public @Nullable String hint(Name name) {
        int value = find(name);
        return value < 0 ? null : lenient(value);
    }

    public boolean has(Name name) {
        return find(name) >= 0;
    }

    private int find(Name wanted) {
        int found = -1;
        for (int name = 0; name < bytes.length; ) {
            int value = after(name);
            if (value - name - 4 == wanted.utf8.length
                    && Arrays.equals(bytes, name + 4, value, wanted.utf8, 0, wanted.utf8.length)) {
                found = length(value) < 0 ? -1 : value;
            }
            name = after(value);
        }
        return found;
    }

    private String lenient(int part) {
        return new String(bytes, part + 4, length(part), StandardCharsets.UTF_8);
    }

    private int length(int part) {
        return ByteBuffer.wrap(bytes).getInt(part);
    }

    private int after(int part) {
        return part + 4 + Math.max(0, length(part));
    }

    /** A header's name, encoded once. */
    public static final class Name {
        private final byte[] utf8;

        public Name(String name) {
            this.utf8 = name.getBytes(StandardCharsets.UTF_8);
        }

        @Override
        public String toString() {
            return new String(utf8, StandardCharsets.UTF_8);
        }
    }
}
