package dev.once.console.filter;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;
import org.springframework.boot.convert.DurationStyle;

/** Times as operators write them. One with no offset is in UTC, as is every time that Once shows. */
public final class Times {
    private static final Pattern AGO = Pattern.compile("\\d{1,6}[smhd]");
    private static final Pattern OFFSET = Pattern.compile("\\d{1,9}:\\d{1,18}");
    private static final DateTimeFormatter WRITTEN = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendValue(ChronoField.YEAR, 4)
            .appendPattern("-MM-dd[['T'][ ]HH:mm[:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .appendPattern("]][XXX][X]")
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private Times() {}

    /** Whether an end of a replay is written as {@code partition:offset}. */
    public static boolean isOffset(String text) {
        return OFFSET.matcher(text).matches();
    }

    static boolean isTime(String option, String text) {
        return switch (option) {
            case "since", "until", "as-of" -> true;
            case "from", "to" -> !isOffset(text);
            default -> false;
        };
    }

    static Instant parse(String option, String text) {
        if (AGO.matcher(text).matches()) {
            return Instant.now().minus(DurationStyle.SIMPLE.parse(text)).truncatedTo(ChronoUnit.MILLIS);
        }
        try {
            return OffsetDateTime.parse(text.strip(), WRITTEN).toInstant();
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "--%s cannot be '%s'. Write 2027-01-31 or 2027-01-31T09:00 (both UTC), 2027-01-31T09:00+09:00, or how long ago: 30m, 2h, 7d%s."
                            .formatted(option, text, isTime(option, "0:0") ? "" : "; or PARTITION:OFFSET"),
                    e);
        }
    }
}
