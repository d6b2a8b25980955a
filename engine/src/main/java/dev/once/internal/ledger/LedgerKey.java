package dev.once.internal.ledger;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * The 16 bytes under which the ledger keeps an event. Keys are stored, so none of this may change; the SQL function
 * {@code once.ledger_key} gives the same.
 *
 * <p>The first half depends on the id alone, so an event can be found without knowing its consumer or source. It starts
 * with the time of a UUIDv7 or a ULID, so that such ids land at one end of a large index. The second half is a digest of
 * the whole identity.
 */
public final class LedgerKey {

    /** The order of PostgreSQL's {@code uuid}. */
    public static final Comparator<UUID> INDEX_ORDER = (a, b) -> {
        int order = Long.compareUnsigned(a.getMostSignificantBits(), b.getMostSignificantBits());
        return order != 0 ? order : Long.compareUnsigned(a.getLeastSignificantBits(), b.getLeastSignificantBits());
    };

    private static final Pattern ULID = Pattern.compile("[0-7][0-9A-HJKMNP-TV-Za-hjkmnp-tv-z]{25}");
    private static final String BASE_32 = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    private static final long NO_TIME = -1;

    private LedgerKey() {}

    public static UUID of(String consumer, String source, String id) {
        long ofId = digest(id);
        long time = timeOf(id);
        return new UUID(
                time == NO_TIME ? ofId : (time << 16) | (ofId >>> 48), digest(consumer + '\0' + source + '\0' + id));
    }

    private static long digest(String text) {
        return ByteBuffer.wrap(Sha256.of(text.getBytes(StandardCharsets.UTF_8))).getLong();
    }

    private static long timeOf(String id) {
        if (startsAsUuidV7(id)) {
            return (HexFormat.fromHexDigitsToLong(id, 0, 8) << 16) | HexFormat.fromHexDigitsToLong(id, 9, 13);
        }
        if (id.length() != 26 || !ULID.matcher(id).matches()) {
            return NO_TIME;
        }
        long time = 0;
        String digits = id.toUpperCase(Locale.ROOT);
        for (int i = 0; i < 10; i++) {
            time = time * 32 + BASE_32.indexOf(digits.charAt(i));
        }
        return time;
    }

    private static boolean startsAsUuidV7(String id) {
        if (!id.startsWith("-7", 13) || id.charAt(8) != '-') {
            return false;
        }
        for (int i = 0; i < 13; i++) {
            if (i != 8 && !HexFormat.isHexDigit(id.charAt(i))) {
                return false;
            }
        }
        return true;
    }
}
