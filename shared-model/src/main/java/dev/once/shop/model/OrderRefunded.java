package dev.once.shop.model;

/** {@code order.refunded}: money went back to the customer. */
public record OrderRefunded(String orderId, String refundId, long amount) implements OrderEvent {

    public OrderRefunded {
        Require.id("orderId", orderId);
        Require.id("refundId", refundId);
        Require.positive("amount", amount);
    }
}
