package dev.once.internal.database;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Gives the elements of what SQL's {@code array_send} returns, in turn. The driver reads arrays of uuids and times only as
 * text. Each method is named for the SQL type that it reads, and a null array has nulls without end.
 */
public final class SentArray {
    private static final int HEADER_BYTES = 20;
    private static final Instant YEAR_2000 = Instant.parse("2000-01-01T00:00:00Z");

    private final ByteBuffer elements;

    public SentArray(byte @Nullable [] sent) {
        elements = sent == null || sent.length <= HEADER_BYTES
                ? ByteBuffer.allocate(0)
                : ByteBuffer.wrap(sent).position(HEADER_BYTES);
    }

    public UUID uuid() {
        nextLength();
        return new UUID(elements.getLong(), elements.getLong());
    }

    public Instant timestamptz() {
        nextLength();
        return YEAR_2000.plus(elements.getLong(), ChronoUnit.MICROS);
    }

    public @Nullable Long bigint() {
        return nextLength() < 0 ? null : elements.getLong();
    }

    public @Nullable String text() {
        byte[] utf8 = bytea();
        return utf8 == null ? null : new String(utf8, StandardCharsets.UTF_8);
    }

    public byte @Nullable [] bytea() {
        int length = nextLength();
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[length];
        elements.get(bytes);
        return bytes;
    }

    private int nextLength() {
        return elements.hasRemaining() ? elements.getInt() : -1;
    }
}
