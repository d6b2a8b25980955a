package dev.once.internal.json;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.math.BigDecimal;

/**
 * The arithmetic of a JSON fingerprint. Fingerprints are stored, so none of this may change.
 *
 * <p>A container is the sum of its members, and a member mixes its name (or index) with its value. A sum is blind to
 * order and needs no memory, and a member can be added to it afterwards, or left out.
 */
public final class Fingerprints {
    private static final Hasher64 HASH = Hashing.xxh3_64();

    private static final long WHOLE = 1;
    private static final long DECIMAL = 2;
    private static final long LITERAL = 3;
    private static final long OBJECT = 4;
    private static final long ARRAY = 5;

    static final long NULL = HASH.hashLongLongToLong(LITERAL, 0);
    static final long FALSE = HASH.hashLongLongToLong(LITERAL, 1);
    static final long TRUE = HASH.hashLongLongToLong(LITERAL, 2);

    private Fingerprints() {}

    /** A value under a name: a member of an object, or an event's data under its type. */
    public static long named(String name, long value) {
        return HASH.hashLongLongToLong(HASH.hashCharsToLong(name), value);
    }

    static long element(int index, long value) {
        return HASH.hashLongLongToLong(index, value);
    }

    static long container(boolean object, long sum) {
        return HASH.hashLongLongToLong(object ? OBJECT : ARRAY, sum);
    }

    static long whole(long value) {
        return HASH.hashLongLongToLong(WHOLE, value);
    }

    static long number(BigDecimal value) {
        BigDecimal plain = value.stripTrailingZeros();
        if (plain.scale() <= 0 && (long) plain.precision() - plain.scale() <= 19) {
            if (plain.toBigIntegerExact().bitLength() < Long.SIZE) {
                return whole(plain.longValueExact());
            }
        }
        return HASH.hashLongLongToLong(DECIMAL, HASH.hashCharsToLong(plain.toString()));
    }

    /** A whole number may come in quotes, so {@code "10"} is {@code 10}. {@code "010"} is text. */
    static long string(String text) {
        return WholeNumbers.isPlain(text) ? number(new BigDecimal(text)) : HASH.hashCharsToLong(text);
    }
}
