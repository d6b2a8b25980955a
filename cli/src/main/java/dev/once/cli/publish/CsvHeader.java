package dev.once.cli.publish;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import dev.once.cli.Failure;
import dev.once.internal.envelope.RecordReader;
import java.io.Reader;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The row that names a CSV file's columns, and the separator under which it does.
 *
 * @param line where it stands; what is above it is a title
 */
record CsvHeader(char separator, long line, List<String> names) {

    private static final char[] SEPARATORS = {',', ';', '\t', '|'};
    private static final int ROWS_SEARCHED = 50;
    private static final int SMALLEST_EVENT = 3;

    /** Of the file's first rows, under each separator, the one that holds the most names that an event can have. */
    static CsvHeader find(String fileName, String head, List<String> idFrom) {
        Set<String> known = Stream.concat(ShopSchemas.fieldNames(), idFrom.stream())
                .map(Field::loose)
                .collect(Collectors.toSet());
        CsvHeader best = null;
        long mostKnown = 0;
        for (char separator : SEPARATORS) {
            for (CsvRecord row : firstRows(head, separator)) {
                long count = row.getFields().stream()
                        .map(Field::loose)
                        .filter(known::contains)
                        .count();
                if (count > mostKnown) {
                    mostKnown = count;
                    best = new CsvHeader(separator, row.getStartingLineNumber(), cells(row));
                }
            }
        }
        if (best == null) {
            throw Failure.wrongInput(
                    fileName + " is not JSON, and none of its first " + ROWS_SEARCHED + " rows is a CSV"
                            + " header. A header names the columns, such as: eventId,type,productId,quantity");
        }
        best.requireDistinctNames(fileName);
        best.requireNoEventAbove(fileName, head, Math.max(SMALLEST_EVENT, mostKnown));
        return best;
    }

    static CsvReader<CsvRecord> reader(Reader text, char separator) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .trimWhitespacesAroundQuotes(true)
                .build(
                        CsvRecordHandler.of(limits ->
                                limits.maxFieldSize(RecordReader.MAX_BYTES).maxRecordSize(RecordReader.MAX_BYTES)),
                        text);
    }

    /** A row's values without the spaces around them, also the no-break spaces that spreadsheets leave. */
    static List<String> cells(CsvRecord row) {
        return row.getFields().stream().map(CsvHeader::trimmed).toList();
    }

    private static String trimmed(String cell) {
        int start = 0;
        int end = cell.length();
        while (start < end && isSpace(cell.charAt(start))) {
            start++;
        }
        while (start < end && isSpace(cell.charAt(end - 1))) {
            end--;
        }
        return cell.substring(start, end);
    }

    private static boolean isSpace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF' || c == '\u200B';
    }

    private static List<CsvRecord> firstRows(String head, char separator) {
        // Under the wrong separator a quote stands in the middle of a value, which must not end the search.
        return CsvReader.builder()
                .fieldSeparator(separator)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .allowExtraCharsAfterClosingQuote(true)
                .ofCsvRecord(head)
                .stream()
                .limit(ROWS_SEARCHED)
                .toList();
    }

    private void requireDistinctNames(String fileName) {
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!Field.loose(name).isEmpty() && !seen.add(Field.loose(name))) {
                throw Failure.wrongInput(
                        fileName + ", line " + line + ": two columns are named " + BadRow.shown(name) + "; keep one.");
            }
        }
    }

    private void requireNoEventAbove(String fileName, String head, long eventWidth) {
        for (CsvRecord row : firstRows(head, separator)) {
            long filled = cells(row).stream().filter(cell -> !cell.isEmpty()).count();
            if (row.getStartingLineNumber() < line && filled >= eventWidth) {
                throw Failure.wrongInput(fileName + ", line " + row.getStartingLineNumber()
                        + ": this row could be an event, but the header is below it, on line " + line
                        + ". Move the header up, or remove the row.");
            }
        }
    }
}
