package dev.once.cli.publish;

import dev.once.cli.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** The rows of a file, read one at a time. */
interface Rows {

    /** How much of a file is looked at to tell its format and find its header. */
    int HEAD_CHARACTERS = 1 << 16;

    /**
     * The next row, or null at the end.
     *
     * @throws BadRow if this row is wrong and the next can still be read
     * @throws Unreadable if reading cannot go on
     */
    @Nullable
    Row next() throws BadRow, Unreadable, IOException;

    /** Where the last row began, such as {@code line 7}. */
    String place();

    static Rows open(String fileName, InputStream bytes, FileOptions options) throws IOException {
        BOMInputStream marked = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        Charset charset = marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : options.encoding;
        // A decoder of its own reports wrong bytes, where a charset would replace them and change ids.
        BufferedReader text = new BufferedReader(new InputStreamReader(marked, charset.newDecoder()), HEAD_CHARACTERS);
        char[] buffer = new char[HEAD_CHARACTERS];
        text.mark(HEAD_CHARACTERS + 1);
        String head = new String(buffer, 0, IOUtils.read(text, buffer));
        text.reset();
        if (head.indexOf(0) >= 0) {
            throw Failure.wrongInput(fileName + " holds NUL bytes, so it is not text in " + charset
                    + ". Save it as CSV or JSON, or name its encoding, such as --encoding UTF-16LE.");
        }
        boolean json = head.isBlank() || head.matches("(?s)\\s*(\\{|\\[\\s*[{\\[\\]\"]).*");
        return json ? new JsonRows(text) : new CsvRows(text, CsvHeader.find(fileName, head, options.idFrom));
    }
}
