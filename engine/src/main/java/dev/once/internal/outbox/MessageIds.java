package dev.once.internal.outbox;

import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.UUID;

/** Receivers keep these ids, so how they are derived can never change. */
final class MessageIds {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final long VERSION_BITS = 0xF000L;

    private MessageIds() {}

    /** A UUIDv8 of the first half of the event's ledger key, and a digest of everything that tells messages apart. */
    static UUID derived(String source, UUID event, String destination, String type, int place) {
        long digest = Hashing.komihash5_0()
                .hashStream()
                .putString(source)
                .putUUID(event)
                .putString(destination)
                .putString(type)
                .putInt(place)
                .getAsLong();
        long displaced = (event.getMostSignificantBits() & VERSION_BITS) << 48;
        return new UUID(prefix(event), withVariant(displaced | (digest >>> 4)));
    }

    /** The first half of the id of every message of this event. */
    static long prefix(UUID event) {
        return (event.getMostSignificantBits() & ~VERSION_BITS) | 0x8000L;
    }

    /** The first half of the ledger key that a derived id was made from. */
    static long eventHalf(UUID derived) {
        long displaced = ((derived.getLeastSignificantBits() << 2) >>> 48) & VERSION_BITS;
        return (derived.getMostSignificantBits() & ~VERSION_BITS) | displaced;
    }

    /** A UUIDv7, whose time prefix keeps this index and the receiver's ledger cheap to write. */
    static UUID random(Instant time) {
        long fractionOfMilli = time.get(ChronoField.NANO_OF_SECOND) % 1_000_000 * 4096L / 1_000_000;
        byte[] random = new byte[Long.BYTES];
        RANDOM.nextBytes(random);
        return new UUID(
                (time.toEpochMilli() << 16) | 0x7000L | fractionOfMilli,
                withVariant(ByteBuffer.wrap(random).getLong()));
    }

    private static long withVariant(long bits) {
        return (bits >>> 2) | Long.MIN_VALUE;
    }
}
