package dev.once.shop.model;

/** {@code order.refund-due}: {@code amount} is the part of a payment that the order did not need. */
public record RefundDue(String orderId, String paymentId, long amount) implements OrderMessage {}
