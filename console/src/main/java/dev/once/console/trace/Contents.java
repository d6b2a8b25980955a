package dev.once.console.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.internal.database.Text;
import dev.once.internal.envelope.PackedHeaders;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/** A record's bytes, for people to read. */
final class Contents {
    static final int SHOWN = 16_000;

    private Contents() {}

    /** JSON gets a line for each field, and keeps its numbers as they were spelled and any field that comes twice. */
    static String of(byte @Nullable [] value) {
        if (value == null) {
            return "(no value)";
        }
        String text = new String(value, 0, Math.min(value.length, SHOWN + 1), UTF_8);
        StringWriter indented = new StringWriter();
        try (JsonParser in = JsonMapper.shared().createParser(text);
                JsonGenerator out =
                        JsonMapper.shared().writerWithDefaultPrettyPrinter().createGenerator(indented)) {
            for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
                if (token.isNumeric()) {
                    out.writeNumber(in.getString());
                } else {
                    out.copyCurrentEvent(in);
                }
            }
        } catch (JacksonException notJson) {
            return Text.excerpt(text, SHOWN);
        }
        return Text.excerpt(indented.toString(), SHOWN);
    }

    static String headers(byte[] packed) {
        return Text.excerpt(
                Arrays.stream(new PackedHeaders(packed).unpack().toArray())
                        .map(header -> header.key() + ": "
                                + (header.value() == null ? "(null)" : new String(header.value(), UTF_8)))
                        .collect(Collectors.joining("\n")),
                2_000);
    }
}
