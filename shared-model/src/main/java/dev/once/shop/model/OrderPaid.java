package dev.once.shop.model;

/** {@code order.paid}: money came in for an order. */
public record OrderPaid(String orderId, String paymentId, long amount) implements OrderEvent {

    public OrderPaid {
        Require.id("orderId", orderId);
        Require.id("paymentId", paymentId);
        Require.positive("amount", amount);
    }
}
