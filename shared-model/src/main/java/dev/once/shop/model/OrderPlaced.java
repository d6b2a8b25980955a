package dev.once.shop.model;

import java.util.List;

/** {@code order.placed}: a user ordered the content of a cart. */
public record OrderPlaced(String orderId, long userId, String cartId, List<OrderLine> lines) implements OrderEvent {

    public OrderPlaced {
        Require.id("orderId", orderId);
        Require.id("cartId", cartId);
        lines = OrderLine.checked(lines);
    }

    public long total() {
        return OrderLine.total(lines);
    }
}
