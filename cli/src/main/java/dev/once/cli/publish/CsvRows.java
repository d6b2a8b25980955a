package dev.once.cli.publish;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows below a CSV file's header. An empty value is a missing field. */
final class CsvRows implements Rows {

    private final Iterator<CsvRecord> records;
    private final CsvHeader header;
    private final List<String> looseNames;
    private final int firstNamed;
    private long line;

    CsvRows(Reader text, CsvHeader header) {
        this.records = CsvHeader.reader(text, header.separator()).iterator();
        this.header = header;
        looseNames = header.names().stream().map(Field::loose).toList();
        firstNamed = (int) header.names().stream().takeWhile(String::isEmpty).count();
    }

    @Override
    public @Nullable Row next() throws BadRow, Unreadable, IOException {
        try {
            while (records.hasNext()) {
                CsvRecord record = records.next();
                line = record.getStartingLineNumber();
                List<String> cells = CsvHeader.cells(record);
                // Files that were joined repeat their header.
                if (line > header.line() && !cells.equals(header.names())) {
                    Row row = row(cells);
                    if (!row.fields().isEmpty()) {
                        return row;
                    }
                }
            }
            return null;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (CsvParseException e) {
            String why = Objects.requireNonNullElse(e.getCause(), e).getMessage();
            throw new Unreadable("after line " + line, "a quote is out of place, or a row is over 8 MiB: " + why);
        }
    }

    @Override
    public String place() {
        return "line " + line;
    }

    /** Columns with no name before the first named one are a margin or row numbers. */
    private Row row(List<String> cells) throws BadRow {
        List<Field> fields = new ArrayList<>(cells.size());
        for (int column = firstNamed; column < cells.size(); column++) {
            String cell = cells.get(column);
            if (cell.isEmpty()) {
                continue;
            }
            if (column >= looseNames.size() || header.names().get(column).isEmpty()) {
                throw new BadRow(
                        "column " + (column + 1) + " holds '" + BadRow.shown(cell) + "', but has no name in the"
                                + " header; a value that holds the separator needs quotes around it");
            }
            Field field = new Field(header.names().get(column), looseNames.get(column), Field.Kind.CELL, cell);
            if (cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0) {
                requireNoRowsInside(field);
            }
            fields.add(field);
        }
        return new Row(fields);
    }

    /** A stray quote takes in the rows after it, and they would be lost without a word. */
    private void requireNoRowsInside(Field field) throws BadRow {
        long separators = looseNames.stream().filter(name -> !name.isEmpty()).count() - 2;
        boolean holdsRows = !field.text().startsWith("[")
                && field.text()
                        .lines()
                        .skip(1)
                        .anyMatch(inner -> inner.chars()
                                        .filter(c -> c == header.separator())
                                        .count()
                                >= Math.max(1, separators));
        if (holdsRows) {
            throw new BadRow(field, "seems to take in the rows below it; look for a quote that is not closed");
        }
    }
}
