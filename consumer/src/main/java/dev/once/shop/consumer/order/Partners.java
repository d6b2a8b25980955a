package dev.once.shop.consumer.order;

import dev.once.Outbox;
import dev.once.shop.model.EventType;
import dev.once.shop.model.OrderMessage;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Who is told what. A partner that is not configured is told nothing. */
public final class Partners {
    public static final Map<EventType, List<String>> DESTINATIONS = Map.of(
            EventType.ORDER_CONFIRMED, List.of("order-results", "notifications"),
            EventType.ORDER_REJECTED, List.of("order-results", "notifications"),
            EventType.REFUND_DUE, List.of("order-results"),
            EventType.VOUCHER_BOOKED, List.of("erp", "settlement"),
            EventType.SHIPMENT_REQUESTED, List.of("logistics"));

    private final Outbox outbox;
    private final Map<EventType, List<String>> configured = new EnumMap<>(EventType.class);

    Partners(Outbox outbox) {
        this.outbox = outbox;
        DESTINATIONS.forEach((type, destinations) ->
                configured.put(type, destinations.stream().filter(outbox::has).toList()));
    }

    void tell(OrderMessage message) {
        EventType type = EventType.of(message);
        List<String> destinations = configured.getOrDefault(type, List.of());
        if (!destinations.isEmpty()) {
            outbox.sendToEach(destinations, type.typeName(), message.key(), message);
        }
    }
}
