package dev.once.cli.demo;

import dev.once.shop.model.EventType;
import dev.once.shop.model.ShopEvent;
import java.time.Instant;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * One record of a generated stream.
 *
 * @param duplicate whether the stream has held this event before
 */
public record SampleEvent(String id, Instant time, ShopEvent data, boolean duplicate) {

    public EventType type() {
        return EventType.of(data);
    }

    /** The event in the plain JSON form. */
    public byte[] json() {
        JsonMapper mapper = JsonMapper.shared();
        ObjectNode event = mapper.createObjectNode()
                .put("eventId", id)
                .put("type", type().typeName())
                .put("occurredAt", time.toString());
        ObjectNode fields = mapper.valueToTree(data);
        return mapper.writeValueAsBytes(event.setAll(fields));
    }
}
