package dev.once.cli.publish;

import dev.once.cli.Failure;
import dev.once.cli.publish.Field.Kind;
import dev.once.internal.json.JsonScanner;
import dev.once.internal.json.MalformedException;
import dev.once.internal.json.WholeNumbers;
import dev.once.shop.model.EventType;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/**
 * Writes a row as a record's value. A row with no source becomes plain JSON, the form that has none, and any other a
 * structured CloudEvent. This only mends spelling and fills in the options: whether the event is valid is for the
 * consumer's reader to say.
 */
final class RowEncoder {

    /** A record's value, and whether it is a structured CloudEvent. */
    @SuppressWarnings("ArrayRecordComponent")
    record Encoded(byte[] value, boolean cloudEvent) {}

    private static final JsonFactory JSON = new JsonFactory();
    private static final JsonScanner SCANNER = new JsonScanner(Set.of());
    private static final Map<String, EventType> TYPES =
            EventType.incoming().stream().collect(Collectors.toMap(EventType::typeName, type -> type));
    private static final String KNOWN_TYPES =
            EventType.incoming().stream().map(EventType::typeName).collect(Collectors.joining(", "));

    private final FileOptions options;
    private final TimeSpelling times;

    RowEncoder(FileOptions options) {
        this.options = options;
        times = new TimeSpelling(options.zone, options.dateOrder);
        if (options.type != null && typeNamed(options.type) == null) {
            throw Failure.wrongInput("--type " + options.type + " is none of the shop's types: " + KNOWN_TYPES);
        }
    }

    Encoded encode(Row row) throws BadRow {
        if (row.find("specversion") != null) {
            return new Encoded(json(completedCloudEvent(row)), true);
        }
        String typeField =
                row.exact("eventType") != null || (row.exact("type") == null && row.peek("eventType") != null)
                        ? "eventType"
                        : "type";
        applySchema(row, completeType(row, typeField));
        completeTime(row, "occurredAt");
        completeId(row, "eventId");
        // In plain JSON a field named source is data, as it is to a consumer. CSV has no other way to give a source.
        Field own = row.peek("source");
        if (own != null && own.kind() == Kind.CELL) {
            row.remove(own.name());
            return new Encoded(json(asCloudEvent(row, typeField, own.text())), true);
        }
        return options.source == null
                ? new Encoded(json(row), false)
                : new Encoded(json(asCloudEvent(row, typeField, options.source)), true);
    }

    private Row completedCloudEvent(Row row) throws BadRow {
        completeType(row, "type");
        completeTime(row, "time");
        completeId(row, "id");
        if (row.find("source") == null && options.source != null) {
            row.put(Field.of("source", Kind.STRING, options.source));
        }
        Field data = row.find("data");
        if (data != null && data.kind() == Kind.CELL) {
            row.put(asJson(data));
        }
        return row;
    }

    private Row asCloudEvent(Row row, String typeField, String source) throws BadRow {
        List<Field> envelope = new ArrayList<>();
        envelope.add(Field.of("specversion", Kind.STRING, "1.0"));
        envelope.add(Field.of("id", Kind.STRING, scalar(Objects.requireNonNull(row.exact("eventId")))));
        envelope.add(Field.of("source", Kind.STRING, source));
        envelope.add(Field.of(
                "type",
                Kind.STRING,
                Objects.requireNonNull(row.exact(typeField)).text()));
        Field time = row.exact("occurredAt");
        if (time != null) {
            envelope.add(Field.of("time", Kind.STRING, times.instant(time).toString()));
        }
        List.of("eventId", "eventType", typeField, "occurredAt").forEach(row::remove);
        envelope.add(Field.of("data", Kind.JSON, new String(json(row), StandardCharsets.UTF_8)));
        return new Row(envelope);
    }

    private EventType completeType(Row row, String name) throws BadRow {
        Field field = row.find(name);
        if (field == null && options.type == null) {
            throw new BadRow("there is no type; add a type column, or give --type");
        }
        Field written = field == null ? Field.of(name, Kind.STRING, String.valueOf(options.type)) : field;
        EventType type = typeNamed(written.text());
        if (type == null) {
            throw new BadRow(written, "is none of the shop's types: " + KNOWN_TYPES);
        }
        row.put(written.with(Kind.STRING, type.typeName()));
        return type;
    }

    private static @Nullable EventType typeNamed(String written) {
        return TYPES.get(written.strip().toLowerCase(Locale.ROOT));
    }

    private static void applySchema(Row row, EventType type) throws BadRow {
        for (Map.Entry<String, String> declared : ShopSchemas.fieldsOf(type).entrySet()) {
            Field field = row.find(declared.getKey());
            if (field != null && field.kind() == Kind.CELL) {
                switch (declared.getValue()) {
                    case "integer" -> row.put(field.with(Kind.JSON, NumberSpelling.plain(field)));
                    case "string" -> NumberSpelling.requireNotRounded(field);
                    default -> row.put(asJson(field));
                }
            }
        }
    }

    /** Checked by itself, since it is written out as it stands and must not reach into the rest of the event. */
    private static Field asJson(Field cell) throws BadRow {
        try {
            SCANNER.scan(cell.text());
            return cell.with(Kind.JSON, cell.text().replaceAll("[\r\n\t]", " "));
        } catch (MalformedException e) {
            throw new BadRow(cell, "must be JSON: " + e.getMessage());
        }
    }

    private void completeTime(Row row, String name) throws BadRow {
        Field time = row.find(name);
        if (time != null) {
            row.put(times.readable(time));
        }
    }

    private void completeId(Row row, String name) throws BadRow {
        Field id = row.find(name);
        if (id != null) {
            NumberSpelling.requireNotRounded(id);
        } else if (options.idFrom.isEmpty()) {
            throw new BadRow(
                    "there is no " + name + "; add one, or name the columns that identify a row with --id-from");
        } else {
            row.put(Field.of(name, Kind.STRING, derivedId(row)));
        }
    }

    /** Joined as the consumer's {@code envelope.id} setting joins its parts, so both ways give the same id. */
    private String derivedId(Row row) throws BadRow {
        StringJoiner id = new StringJoiner(":");
        for (String column : options.idFrom) {
            Field field = row.peek(column.strip());
            if (field == null || field.text().isBlank()) {
                throw new BadRow(column + " is missing or empty, and --id-from needs it");
            }
            String part = idPart(field);
            id.add(
                    options.idFrom.size() == 1
                            ? part
                            : part.replace("\\", "\\\\").replace(":", "\\:"));
        }
        return id.toString();
    }

    /** One text for each value however it is spelled, so that a file saved again gives the same ids. */
    private String idPart(Field field) throws BadRow {
        NumberSpelling.requireNotRounded(field);
        if (field.name().equals("occurredAt")) {
            return times.instant(field).toString();
        }
        String text = scalar(field);
        return field.kind() == Kind.JSON ? Objects.toString(WholeNumbers.exact(text), text) : text;
    }

    private static String scalar(Field field) throws BadRow {
        if (field.kind() == Kind.JSON && "-0123456789".indexOf(field.text().charAt(0)) < 0) {
            throw new BadRow(field, "must be text or a number to make an id");
        }
        return field.text();
    }

    private static byte[] json(Row row) throws BadRow {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
        try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), bytes)) {
            out.writeStartObject();
            for (Field field : row.fields()) {
                out.writeName(field.name());
                if (field.kind() == Kind.JSON) {
                    out.writeRawValue(field.text());
                } else {
                    out.writeString(field.text());
                }
            }
            out.writeEndObject();
        } catch (JacksonException e) {
            throw new BadRow("its text is not valid Unicode: " + e.getOriginalMessage());
        }
        return bytes.toByteArray();
    }
}
