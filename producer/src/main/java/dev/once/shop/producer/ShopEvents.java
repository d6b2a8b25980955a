package dev.once.shop.producer;

import dev.once.Outbox;
import dev.once.shop.model.EventType;
import dev.once.shop.model.ShopEvent;
import org.springframework.stereotype.Component;

/** Publishes events through the outbox, so that the shop keeps accepting while Kafka is down. */
@Component
public class ShopEvents {
    private final Outbox outbox;

    ShopEvents(Outbox outbox) {
        this.outbox = outbox;
    }

    /** The event reaches its topic if the current transaction commits. */
    public void publish(ShopEvent event) {
        EventType type = EventType.of(event);
        outbox.send(type.topic(), type.typeName(), event.key(), event);
    }
}
