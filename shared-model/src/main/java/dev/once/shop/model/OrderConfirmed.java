package dev.once.shop.model;

/** {@code order.confirmed}: the order has its stock and awaits {@code total}. */
public record OrderConfirmed(String orderId, long userId, long total) implements OrderMessage {}
