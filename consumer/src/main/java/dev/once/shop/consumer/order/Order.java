package dev.once.shop.consumer.order;

import dev.once.shop.model.OrderLine;
import dev.once.shop.model.OrderPlaced;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An order as the shop knows it.
 *
 * @param placed its content, which never changes
 * @param rejection why it is {@link Status#REJECTED}, if it is
 * @param paid payments less refunds
 */
public record Order(
        OrderPlaced placed, Status status, @Nullable String rejection, long paid) {

    public enum Status {
        CONFIRMED,
        REJECTED,
        PAID,
        REFUNDED,
        CANCELLED
    }

    public String id() {
        return placed.orderId();
    }

    public List<OrderLine> lines() {
        return placed.lines();
    }

    Order with(Status newStatus, long newPaid) {
        return new Order(placed, newStatus, rejection, newPaid);
    }
}
