package dev.once.internal.outbox;

import com.dynatrace.hash4j.hashing.Hashing;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.UUID;

/** Receivers keep these ids, so how they are derived can never change. */
final class MessageIds {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final long VERSION_BITS = 0xF000L;

    private MessageIds() {}

    /** A UUIDv8: the first half is the event's, and the second a digest of everything that tells its messages apart. */
    static UUID derived(String source, UUID event, String destination, String type, int place) {
        long digest = Hashing.komihash5_0()
                .hashStream()
                .putString(source)
                .putUUID(event)
                .putString(destination)
                .putString(type)
                .putInt(place)
                .getAsLong();
        return new UUID(prefix(event), withVariant(digest));
    }

    /** The first half of the id of every message of this event. */
    static long prefix(UUID event) {
        return (event.getMostSignificantBits() & ~VERSION_BITS) | 0x8000L;
    }

    /** A UUIDv7, whose time prefix keeps this index and the receiver's ledger cheap to write. */
    static UUID random(Instant time) {
        long high = (time.toEpochMilli() << 16) | 0x7000L | RANDOM.nextInt(1 << 12);
        return new UUID(high, withVariant(RANDOM.nextLong()));
    }

    private static long withVariant(long bits) {
        return (bits >>> 2) | Long.MIN_VALUE;
    }
}
