package dev.once.internal.envelope;

import dev.once.internal.json.JsonScanner;
import dev.once.internal.json.JsonValue;
import dev.once.internal.json.MalformedException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A record whose form is known. It gives each part of the envelope as it was written. */
final class Opened {
    static final Set<String> FIELDS = Set.of("specversion", "data", "data_base64", "schema", "payload");

    private static final PackedHeaders.Name CONTENT_TYPE = new PackedHeaders.Name("content-type");
    private static final PackedHeaders.Name CE_ID = new PackedHeaders.Name("ce_id");
    private static final PackedHeaders.Name CE_TYPE = new PackedHeaders.Name("ce_type");
    private static final PackedHeaders.Name ID = new PackedHeaders.Name("id");
    private static final PackedHeaders.Name EVENT_TYPE = new PackedHeaders.Name("eventType");
    private static final String STRUCTURED_TYPE = "application/cloudevents+json";
    private static final List<List<String>> PLAIN_FIELDS =
            List.of(List.of("eventId"), List.of("eventType"), List.of("occurredAt"));

    private final JsonScanner scanner;
    private final Layout layout;
    private final PackedHeaders headers;
    private final JsonValue root;
    private final Form form;
    private JsonValue body;
    private @Nullable JsonValue wrappedType;

    Opened(JsonScanner scanner, Layout layout, PackedHeaders headers, JsonValue root) throws MalformedException {
        this.scanner = scanner;
        this.layout = layout;
        this.headers = headers;
        this.root = root;
        this.body = root;
        if (isStructured(headers)) {
            form = Form.STRUCTURED;
        } else if (headers.has(CE_ID)) {
            form = Form.BINARY;
        } else if (root.member("specversion") != null) {
            form = Form.STRUCTURED;
        } else if (headers.has(ID) && root.member("eventId") == null) {
            unwrap();
            form = body.member("eventId") == null ? Form.DEBEZIUM : Form.PLAIN;
        } else {
            form = Form.PLAIN;
        }
    }

    /** Whether the headers alone make a record an event, so that its null value is no tombstone. */
    static boolean isAnnounced(PackedHeaders headers, Layout layout) {
        return headers.has(CE_ID)
                || (headers.has(ID) && headers.has(EVENT_TYPE))
                || layout.id().stream().anyMatch(part -> part.header() != null && headers.has(part.header()));
    }

    /** The type of a binary CloudEvent, which is known even where its value is not JSON. */
    static @Nullable String announcedType(PackedHeaders headers) {
        return headers.hint(CE_TYPE);
    }

    String id() throws MalformedException {
        List<String> parts = new ArrayList<>(layout.id().size());
        Locator missing = null;
        for (Locator place : layout.id()) {
            String part = place.text(headers, root);
            if (part == null || part.isBlank()) {
                missing = place;
            } else {
                parts.add(part);
            }
        }
        if (missing == null && !parts.isEmpty()) {
            return parts.size() == 1 ? parts.get(0) : join(parts);
        }
        // Many libraries put a new id header on each send, so it is no stand-in for a publisher's own id.
        String id = missing != null && (form == Form.DEBEZIUM || !parts.isEmpty()) ? null : first(null, form.id);
        if (id == null) {
            throw new MalformedException(
                    "there is no id: " + (missing == null ? form.id.get(0) : missing) + " is missing");
        }
        return id;
    }

    @Nullable
    String source() throws MalformedException {
        return first(null, form.source);
    }

    @Nullable
    String type() throws MalformedException {
        String type = first(layout.type(), form.type);
        return type == null && wrappedType != null && wrappedType.isString() ? wrappedType.scalar() : type;
    }

    @Nullable
    String time() throws MalformedException {
        return first(layout.time(), form.time);
    }

    JsonValue data() throws MalformedException {
        JsonValue own = ownData();
        if (own != null) {
            return own;
        }
        if (form != Form.STRUCTURED) {
            return body;
        }
        JsonValue data = root.member("data");
        JsonValue encoded = root.member("data_base64");
        if (encoded == null) {
            return data == null ? scanner.scan("{}") : data;
        }
        if (data != null) {
            throw new MalformedException("there is both data and data_base64");
        }
        try {
            return scanner.scan(Base64.getDecoder().decode(encoded.scalar()));
        } catch (IllegalArgumentException e) {
            throw new MalformedException("data_base64 is not Base64");
        }
    }

    /** The fields of {@link #data} that belong to the envelope. */
    List<List<String>> envelopeFields() throws MalformedException {
        List<List<String>> fields = new ArrayList<>(0);
        List<String> dataPath =
                layout.data() == null ? List.of() : layout.data().path();
        boolean nested = ownData() != null;
        if (!nested && (form == Form.PLAIN || form == Form.DEBEZIUM)) {
            fields.addAll(PLAIN_FIELDS);
            if (form == Form.PLAIN && first(layout.type(), List.of()) == null && body.member("eventType") == null) {
                fields.add(List.of("type"));
            }
        }
        if (layout.time() != null) {
            List<String> time = layout.time().path();
            int depth = nested ? dataPath.size() : 0;
            if (time.size() > depth && time.subList(0, depth).equals(dataPath.subList(0, depth))) {
                fields.add(time.subList(depth, time.size()));
            }
        }
        return fields;
    }

    private @Nullable JsonValue ownData() throws MalformedException {
        Locator place = layout.data();
        if (place == null) {
            return null;
        }
        if (place.header() == null) {
            return place.value(root);
        }
        String text = place.text(headers, root);
        return text == null ? null : scanner.scan(text);
    }

    private @Nullable String first(@Nullable Locator own, List<Locator> standard) throws MalformedException {
        String text = own == null ? null : own.text(headers, root);
        for (int i = 0; text == null && i < standard.size(); i++) {
            text = standard.get(i).text(headers, body);
        }
        return text;
    }

    /** Takes off Kafka Connect's {schema, payload}, then Debezium's {eventType, payload}, then a string's quotes. */
    private void unwrap() throws MalformedException {
        for (String beside : List.of("schema", "eventType")) {
            JsonValue payload = body.member("payload");
            if (payload != null && body.size() == 2 && body.has(beside)) {
                wrappedType = body.member("eventType");
                body = payload;
            }
        }
        if (body.isString()) {
            body = scanner.scan(body.scalar());
        }
    }

    private static boolean isStructured(PackedHeaders headers) {
        String type = headers.hint(CONTENT_TYPE);
        return type != null && type.regionMatches(true, 0, STRUCTURED_TYPE, 0, STRUCTURED_TYPE.length());
    }

    // Escaped, so that ("a:b", "c") and ("a", "b:c") stay two ids.
    private static String join(List<String> parts) {
        return parts.stream()
                .map(part -> part.replace("\\", "\\\\").replace(":", "\\:"))
                .collect(Collectors.joining(":"));
    }
}
