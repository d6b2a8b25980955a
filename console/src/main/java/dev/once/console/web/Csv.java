package dev.once.console.web;

import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.Writer;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * An export with a column for each component of a record, written as it is read. No cell of it is a formula to a
 * spreadsheet, or a command to a terminal.
 */
public final class Csv<T extends Record> {
    private static final Pattern FORMULA = Pattern.compile("[\\s\\p{Z}]*+[=+\\-@＝＋－＠]");

    private final CsvWriter writer;
    private final List<Method> columns;

    Csv(Writer out, Class<T> type) {
        writer = CsvWriter.builder().build(out);
        columns = Stream.of(type.getRecordComponents())
                .map(RecordComponent::getAccessor)
                .toList();
        columns.forEach(ReflectionUtils::makeAccessible);
        writer.writeRecord(columns.stream()
                .map(column -> column.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT))
                .toList());
    }

    public void row(T row) {
        String[] cells = new String[columns.size()];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = cell(ReflectionUtils.invokeMethod(columns.get(i), row));
        }
        writer.writeRecord(cells);
    }

    /** Not to be called after a failure: the client must see an export break off, and never take it for whole. */
    public void end() throws IOException {
        writer.flush();
    }

    private static String cell(@Nullable Object value) {
        if (!(value instanceof String text)) {
            return value == null ? "" : value.toString();
        }
        boolean harmless = text.isEmpty() || Character.isLetterOrDigit(text.charAt(0));
        return Visible.text(harmless || !FORMULA.matcher(text).lookingAt() ? text : "'" + text);
    }
}
