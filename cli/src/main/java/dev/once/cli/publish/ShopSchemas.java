package dev.once.cli.publish;

import dev.once.shop.model.EventType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** The fields of the events that the shop consumes, from their JSON Schemas. */
final class ShopSchemas {

    private static final Map<EventType, Map<String, String>> FIELDS =
            EventType.incoming().stream().collect(Collectors.toMap(Function.identity(), ShopSchemas::read));

    private ShopSchemas() {}

    /** Each field's JSON Schema type, by its name. */
    static Map<String, String> fieldsOf(EventType type) {
        return FIELDS.getOrDefault(type, Map.of());
    }

    /** Every name that a column can have. */
    static Stream<String> fieldNames() {
        return Stream.concat(
                Stream.of("eventId", "eventType", "type", "occurredAt", "source", "specversion"),
                FIELDS.values().stream().flatMap(fields -> fields.keySet().stream()));
    }

    private static Map<String, String> read(EventType type) {
        Map<String, String> fields = new LinkedHashMap<>();
        JsonMapper.shared()
                .readTree(type.schema())
                .path("properties")
                .forEachEntry(
                        (name, field) -> fields.put(name, field.path("type").asString()));
        return fields;
    }
}
