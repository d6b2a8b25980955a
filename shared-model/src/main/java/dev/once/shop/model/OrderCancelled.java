package dev.once.shop.model;

/** {@code order.cancelled}: the customer withdrew an order. */
public record OrderCancelled(String orderId) implements OrderEvent {

    public OrderCancelled {
        Require.id("orderId", orderId);
    }
}
