package dev.once.cli.publish;

import dev.once.internal.envelope.RecordReader;
import dev.once.internal.json.JsonScanner;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/** The objects of JSON Lines or of a JSON array. Numbers keep their digits. */
final class JsonRows implements Rows {

    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(RecordReader.MAX_BYTES)
                    .maxNestingDepth(JsonScanner.MAX_NESTING + 1)
                    .build())
            .build();

    private final JsonParser parser;
    private TokenStreamLocation start = TokenStreamLocation.NA;
    private boolean inArray;
    private long elements;

    JsonRows(Reader text) {
        parser = JSON.createParser(ObjectReadContext.empty(), text);
    }

    @Override
    public @Nullable Row next() throws BadRow, Unreadable, IOException {
        try {
            JsonToken token = parser.nextToken();
            while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
                inArray = !inArray;
                token = parser.nextToken();
            }
            start = parser.currentTokenLocation();
            elements++;
            if (token != null && token != JsonToken.START_OBJECT) {
                parser.skipChildren();
                throw new BadRow("an event must be a JSON object");
            }
            return token == null ? null : row();
        } catch (JacksonIOException e) {
            throw e.getCause();
        } catch (JacksonException e) {
            TokenStreamLocation at = parser.currentLocation();
            String why = e.getOriginalMessage().replaceAll(" \\(start marker at .*|, from `.*`", "");
            String within = at.getLineNr() > start.getLineNr()
                            && parser.streamReadContext().getNestingDepth() > (inArray ? 1 : 0)
                    ? ", in the event that starts on line " + start.getLineNr()
                    : "";
            throw new Unreadable("line " + at.getLineNr() + ", column " + at.getColumnNr() + within, why);
        }
    }

    @Override
    public String place() {
        return "line " + start.getLineNr() + (inArray ? " (row " + elements + ")" : "");
    }

    private Row row() throws Unreadable {
        List<Field> fields = new ArrayList<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            JsonToken token = advance();
            Field.Kind kind = token == JsonToken.VALUE_STRING ? Field.Kind.STRING : Field.Kind.JSON;
            fields.add(Field.of(name, kind, token.isStructStart() ? container() : parser.getString()));
        }
        return new Row(fields);
    }

    private String container() throws Unreadable {
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
            for (JsonToken token = parser.currentToken(); ; token = advance()) {
                if (token.isNumeric()) {
                    copy.writeNumber(parser.getString());
                } else {
                    copy.copyCurrentEvent(parser);
                }
                if (copy.streamWriteContext().inRoot()) {
                    break;
                }
            }
        }
        return text.toString();
    }

    private JsonToken advance() throws Unreadable {
        JsonToken token = parser.nextToken();
        if (parser.currentLocation().getCharOffset() - start.getCharOffset() > RecordReader.MAX_BYTES) {
            throw new Unreadable(place(), "the event is larger than the limit of 8 MiB");
        }
        return token;
    }
}
