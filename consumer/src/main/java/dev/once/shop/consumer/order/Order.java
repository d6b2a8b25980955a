package dev.once.shop.consumer.order;

import dev.once.shop.model.OrderLine;
import dev.once.shop.model.OrderPlaced;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An order as the shop knows it. Only its status and what is paid ever change.
 *
 * @param lineSource gives its lines, which for a long order means reading them
 * @param rejection why it is {@link Status#REJECTED}, if it is
 * @param paid payments less refunds
 */
public record Order(
        String id,
        Cart cart,
        Supplier<List<OrderLine>> lineSource,
        long total,
        Status status,
        @Nullable String rejection,
        long paid) {

    public enum Status {
        CONFIRMED,
        REJECTED,
        PAID,
        REFUNDED,
        CANCELLED
    }

    static Order of(OrderPlaced placed, @Nullable String rejection) {
        Status status = rejection == null ? Status.CONFIRMED : Status.REJECTED;
        return new Order(placed.orderId(), Cart.of(placed), placed::lines, placed.total(), status, rejection, 0);
    }

    public List<OrderLine> lines() {
        return lineSource.get();
    }

    Order with(Status newStatus, long newPaid) {
        return new Order(id, cart, lineSource, total, newStatus, rejection, newPaid);
    }
}
