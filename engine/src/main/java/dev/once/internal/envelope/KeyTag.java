package dev.once.internal.envelope;

import dev.once.internal.ledger.Sha256;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A Kafka key in a form that fits an index: the key itself, or for a long one its SHA-256. */
@SuppressWarnings("ArrayRecordComponent")
public record KeyTag(byte[] bytes) {
    private static final int MAX_PLAIN = 64;

    public static @Nullable KeyTag of(byte @Nullable [] key) {
        return key == null ? null : new KeyTag(key.length <= MAX_PLAIN ? key : Sha256.of(key));
    }

    public static byte @Nullable [] bytesOf(byte @Nullable [] key) {
        KeyTag tag = of(key);
        return tag == null ? null : tag.bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KeyTag tag && Arrays.equals(bytes, tag.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }
}
