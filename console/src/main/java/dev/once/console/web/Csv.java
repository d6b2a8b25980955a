package dev.once.console.web;

import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.Writer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An export, written as it is read. No cell of it is a formula to a spreadsheet, or a command to a terminal. */
public final class Csv {
    private static final Pattern FORMULA = Pattern.compile("[\\s\\p{Z}]*+[=+\\-@＝＋－＠]");

    private final CsvWriter writer;

    Csv(Writer out) {
        writer = CsvWriter.builder().build(out);
    }

    public void row(@Nullable Object... cells) {
        String[] texts = new String[cells.length];
        for (int i = 0; i < cells.length; i++) {
            Object cell = cells[i];
            texts[i] = cell instanceof String text ? inert(text) : cell == null ? "" : cell.toString();
        }
        writer.writeRecord(texts);
    }

    /** Not to be called after a failure: the client must see an export break off, and never take it for whole. */
    public void end() throws IOException {
        writer.flush();
    }

    private static String inert(String text) {
        boolean harmless = text.isEmpty() || Character.isLetterOrDigit(text.charAt(0));
        return Visible.text(harmless || !FORMULA.matcher(text).lookingAt() ? text : "'" + text);
    }
}
