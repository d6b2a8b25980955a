package dev.once.cli.publish;

import dev.once.internal.json.WholeNumbers;
import java.math.BigInteger;
import java.text.Normalizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a whole number as spreadsheets write it, and refuses one that has two readings. */
final class NumberSpelling {

    private static final int MAX_LENGTH = 100;
    private static final Pattern UNGROUPED = Pattern.compile("([+-]?\\d+)(?:[.,]0*)?");
    private static final Pattern GROUPED =
            Pattern.compile("([+-]?[1-9]\\d{0,2}([.,'\\u2019\\h])\\d{3}(?:\\2\\d{3})*)(?:(?!\\2)[.,]0*)?");
    private static final Pattern THOUSANDS_OR_FRACTION = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern EXPONENT = Pattern.compile("-?[1-9](?:[.,]\\d+)?[eE]\\+?\\d\\d?");
    private static final Pattern SCIENTIFIC = Pattern.compile("-?\\d(?:[.,](\\d+))?E\\+(\\d\\d)");

    private NumberSpelling() {}

    /** The number as JSON writes it. */
    static String plain(Field cell) throws BadRow {
        String text = cell.text();
        if (WholeNumbers.isPlain(text)) {
            return text;
        }
        requireNotRounded(cell);
        text = Normalizer.normalize(text, Normalizer.Form.NFKC);
        if (text.length() <= MAX_LENGTH && EXPONENT.matcher(text).matches()) {
            // JSON has this spelling too, and the consumer's reader judges whether it is whole.
            return text.replace(',', '.');
        }
        if (THOUSANDS_OR_FRACTION.matcher(text).matches()) {
            throw new BadRow(cell, "could have a thousands separator or a decimal mark; write it with neither");
        }
        if (text.length() <= MAX_LENGTH) {
            for (Pattern spelling : new Pattern[] {UNGROUPED, GROUPED}) {
                Matcher number = spelling.matcher(text);
                if (number.matches()) {
                    return new BigInteger(number.group(1).replaceAll("[^-\\d]", "")).toString();
                }
            }
        }
        throw new BadRow(cell, "is not a whole number");
    }

    /** A spreadsheet saves a long number as 1.23457E+15, with fewer digits than it had. */
    static void requireNotRounded(Field field) throws BadRow {
        if (field.kind() != Field.Kind.CELL || !field.text().contains("E+")) {
            return;
        }
        Matcher number = SCIENTIFIC.matcher(field.text());
        if (number.matches() && number.end(1) - number.start(1) < Integer.parseInt(number.group(2))) {
            throw new BadRow(
                    field, "may have been rounded by a spreadsheet; format the column as text and save it again");
        }
    }
}
