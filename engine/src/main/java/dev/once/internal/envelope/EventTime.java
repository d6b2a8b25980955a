package dev.once.internal.envelope;

import dev.once.internal.database.Text;
import dev.once.internal.json.MalformedException;
import dev.once.internal.json.WholeNumbers;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Reads an event's time: ISO 8601 with an offset, or epoch milliseconds. A DateTimeFormatter would cost as much as the
 * rest of the record together.
 */
final class EventTime {
    private static final long MAX_MILLIS =
            Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();

    private final String text;
    private int at;

    private EventTime(String text) {
        this.text = text;
    }

    static Instant ofRecord(long timestamp) {
        return Instant.ofEpochMilli(Math.max(0, Math.min(timestamp, MAX_MILLIS)));
    }

    static Instant parse(String text, @Nullable ZoneId zone) throws MalformedException {
        try {
            if (!WholeNumbers.isPlain(text)) {
                return new EventTime(text).dateTime(zone);
            }
            long millis = Long.parseLong(text);
            if (millis < 0 || millis > MAX_MILLIS) {
                throw new DateTimeException("out of range");
            }
            return Instant.ofEpochMilli(millis);
        } catch (DateTimeException | NumberFormatException e) {
            throw new MalformedException("the time '" + Text.excerpt(text, 60)
                    + "' is neither ISO 8601, such as 2027-01-02T09:00:00+09:00, nor epoch milliseconds");
        }
    }

    private Instant dateTime(@Nullable ZoneId zone) throws MalformedException {
        int year = digits(4);
        int month = after("-").digits(2);
        int day = after("-").digits(2);
        int hour = after("Tt ").digits(2);
        int minute = after(":").digits(2);
        int second = skip(":") ? digits(2) : 0;
        int nanos = skip(".,") ? fraction() : 0;
        LocalDateTime local = LocalDateTime.of(year, month, day, hour, minute, second == 60 ? 59 : second, nanos);
        if (at < text.length()) {
            return local.toInstant(offset());
        }
        if (zone == null) {
            throw new MalformedException(
                    "the time '" + text + "' has no offset; send one, or name its zone in the consumer's zone setting");
        }
        return local.atZone(zone).toInstant();
    }

    private ZoneOffset offset() {
        ZoneOffset offset = ZoneOffset.UTC;
        if (!skip("Zz")) {
            int sign = text.charAt(at) == '-' ? -1 : 1;
            int hours = after("+-").digits(2);
            int minutes = skip(":") || isDigit() ? digits(2) : 0;
            offset = ZoneOffset.ofHoursMinutes(sign * hours, sign * minutes);
        }
        // Java's ZonedDateTime adds the region, which the offset makes needless.
        if (at < text.length() && !(text.charAt(at) == '[' && text.endsWith("]"))) {
            throw new DateTimeException("text after the offset");
        }
        return offset;
    }

    private int fraction() {
        int nanos = digits(1) * 100_000_000;
        for (int unit = 10_000_000; isDigit(); unit /= 10) {
            nanos += digits(1) * unit;
        }
        return nanos;
    }

    private int digits(int count) {
        int value = 0;
        for (int i = 0; i < count; i++) {
            if (!isDigit()) {
                throw new DateTimeException("not a digit");
            }
            value = value * 10 + text.charAt(at++) - '0';
        }
        return value;
    }

    private boolean isDigit() {
        return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }

    private EventTime after(String anyOf) {
        if (!skip(anyOf)) {
            throw new DateTimeException("not a separator");
        }
        return this;
    }

    private boolean skip(String anyOf) {
        boolean found = at < text.length() && anyOf.indexOf(text.charAt(at)) >= 0;
        at += found ? 1 : 0;
        return found;
    }
}
