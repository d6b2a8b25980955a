package dev.once.cli.publish;

import dev.once.internal.json.WholeNumbers;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a time as people and spreadsheets write it, and refuses one that has two readings. */
record TimeSpelling(@Nullable ZoneId zone, @Nullable DateOrder order) {

    private static final int MAX_LENGTH = 100;
    // As milliseconds a smaller number is before March 1973, so it more likely counts seconds or days.
    private static final int LEAST_EPOCH_DIGITS = 12;

    private static final Pattern STANDARD =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?(?:Z|[+-]\\d\\d:\\d\\d)");

    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
    private static final String CLOCK =
            "(?:(?:t|,? (?:at )?)(?<before>오전 |오후 )?(?<hour>\\d\\d?(?=:)|\\d\\d):?(?<minute>\\d\\d)"
                    + "(?::?(?<second>\\d\\d)(?:[.,](?<fraction>\\d+))?)?(?: ?(?<after>[ap])\\.?m\\.?)?"
                    + " ?(?<utc>z|utc|gmt)?(?<offset>[+-]\\d\\d?(?::?\\d\\d)?)?(?:\\[.+]| utc)?)?";

    private static final Pattern YEAR_LAST =
            spelling("(?<day>\\d\\d?)(?<mark>[-/.]) ?(?<month>\\d\\d?)\\k<mark> ?(?<year>\\d{4})");
    private static final List<Pattern> SPELLINGS = List.of(
            spelling("(?<year>\\d{4})[-/.년年] ?(?<month>\\d\\d?)[-/.월月] ?(?<day>\\d\\d?)[.일日]?"),
            spelling("(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)(?=[t ])"),
            spelling("(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?[-/ ](?<month>[a-z]{3,9})\\.?,?[-/ ](?<year>\\d{4})"),
            spelling("(?<month>[a-z]{3,9})\\.? (?<day>\\d\\d?)(?:st|nd|rd|th)?,? (?<year>\\d{4})"),
            YEAR_LAST);

    /** The field as a consumer reads it: unchanged if it already can. */
    Field readable(Field time) throws BadRow {
        boolean asWritten = time.kind() == Field.Kind.JSON
                || STANDARD.matcher(time.text()).matches()
                || (time.kind() == Field.Kind.STRING && WholeNumbers.isPlain(time.text()));
        return asWritten ? time : time.with(Field.Kind.STRING, instant(time).toString());
    }

    Instant instant(Field time) throws BadRow {
        try {
            if (WholeNumbers.isPlain(time.text())) {
                return epoch(time);
            }
            String text = time.text().strip().toLowerCase(Locale.ROOT).replaceAll("\\h+", " ");
            for (Pattern spelling : text.length() > MAX_LENGTH ? List.<Pattern>of() : SPELLINGS) {
                Matcher parts = spelling.matcher(text);
                if (parts.matches()) {
                    LocalDate date = spelling.equals(YEAR_LAST) ? yearLast(parts, time) : date(parts);
                    return inZone(date.atTime(clock(parts)), parts, time);
                }
            }
        } catch (DateTimeException | NumberFormatException e) {
            throw new BadRow(time, "is not a time: " + e.getMessage());
        }
        throw new BadRow(time, "is not a time with a four-digit year, such as 2027-01-02T09:00:00+09:00");
    }

    private static Pattern spelling(String date) {
        return Pattern.compile(WEEKDAY + date + CLOCK);
    }

    private static Instant epoch(Field time) throws BadRow {
        if (time.kind() == Field.Kind.CELL && time.text().length() < LEAST_EPOCH_DIGITS) {
            throw new BadRow(time, "could count seconds or days; write a date and time, or epoch milliseconds");
        }
        return Instant.ofEpochMilli(Long.parseLong(time.text()));
    }

    private static LocalDate date(Matcher parts) {
        return LocalDate.of(number(parts, "year"), month(parts.group("month")), number(parts, "day"));
    }

    private static Month month(String written) {
        for (Month month : Month.values()) {
            if (month.name().regionMatches(true, 0, written, 0, written.length())) {
                return month;
            }
        }
        return Month.of(Integer.parseInt(written));
    }

    private LocalDate yearLast(Matcher parts, Field time) throws BadRow {
        int first = number(parts, "day");
        int second = number(parts, "month");
        // Those who write dots put the day first.
        boolean dotted = parts.group("mark").equals(".");
        if (order == null && !dotted && first != second && first <= 12 && second <= 12) {
            throw new BadRow(time, "could start with the day or the month; say which with --date-order dmy or mdy");
        }
        boolean monthFirst = order == null ? second > 12 : order == DateOrder.MDY;
        return LocalDate.of(number(parts, "year"), monthFirst ? first : second, monthFirst ? second : first);
    }

    private static LocalTime clock(Matcher parts) {
        int hour = number(parts, "hour");
        String half = parts.group("after") == null ? parts.group("before") : parts.group("after");
        if (half != null) {
            if (hour > 12) {
                throw new DateTimeException("a 12-hour clock has no hour " + hour);
            }
            hour = hour % 12 + (half.equals("p") || half.equals("오후 ") ? 12 : 0);
        }
        String nanos = (Objects.requireNonNullElse(parts.group("fraction"), "") + "000000000").substring(0, 9);
        return LocalTime.of(hour, number(parts, "minute"), number(parts, "second"), Integer.parseInt(nanos));
    }

    private Instant inZone(LocalDateTime local, Matcher parts, Field time) throws BadRow {
        if (parts.group("offset") != null) {
            return local.toInstant(ZoneOffset.of(parts.group("offset").replaceFirst("^(.)(\\d:)", "$10$2")));
        }
        if (parts.group("utc") != null) {
            return local.toInstant(ZoneOffset.UTC);
        }
        if (zone == null) {
            throw new BadRow(time, "has no offset; name its zone, such as --zone UTC or --zone Asia/Seoul");
        }
        if (parts.group("hour") != null
                && zone.getRules().getValidOffsets(local).size() != 1) {
            throw new BadRow(time, "falls in a change of the clocks in " + zone + "; write it with its offset");
        }
        return local.atZone(zone).toInstant();
    }

    private static int number(Matcher parts, String name) {
        String digits = parts.group(name);
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
