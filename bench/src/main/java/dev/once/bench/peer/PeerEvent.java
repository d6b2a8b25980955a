package dev.once.bench.peer;

import dev.once.shop.model.LikeAdded;
import dev.once.shop.model.LikeRemoved;
import dev.once.shop.model.OrderCancelled;
import dev.once.shop.model.OrderLine;
import dev.once.shop.model.OrderPaid;
import dev.once.shop.model.OrderPlaced;
import dev.once.shop.model.OrderRefunded;
import dev.once.shop.model.ShopEvent;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** An event as a peer reads it: one pass of Jackson over the plain form, with no fingerprint and no other forms. */
public record PeerEvent(String id, Instant time, int partition, long offset, ShopEvent data) {
    private static final ObjectReader READER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build()
            .readerFor(Fields.class);

    record Fields(
            String eventId,
            String type,
            Instant occurredAt,
            long userId,
            long productId,
            String orderId,
            String cartId,
            List<OrderLine> lines,
            String paymentId,
            String refundId,
            long amount) {}

    static PeerEvent read(ConsumerRecord<byte[], byte[]> record) {
        Fields f = READER.readValue(record.value());
        ShopEvent data = switch (f.type) {
            case "like.added" -> new LikeAdded(f.userId, f.productId);
            case "like.removed" -> new LikeRemoved(f.userId, f.productId);
            case "order.placed" -> new OrderPlaced(f.orderId, f.userId, f.cartId, f.lines);
            case "order.paid" -> new OrderPaid(f.orderId, f.paymentId, f.amount);
            case "order.refunded" -> new OrderRefunded(f.orderId, f.refundId, f.amount);
            case "order.cancelled" -> new OrderCancelled(f.orderId);
            default -> throw new IllegalArgumentException("Unknown type " + f.type);
        };
        return new PeerEvent(f.eventId, f.occurredAt, record.partition(), record.offset(), data);
    }
}
