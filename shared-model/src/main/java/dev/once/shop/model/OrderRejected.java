package dev.once.shop.model;

/** {@code order.rejected}: the order took no stock, for one of the two reasons named here. */
public record OrderRejected(String orderId, long userId, String reason) implements OrderMessage {
    public static final String OUT_OF_STOCK = "out-of-stock";
    public static final String CART_ALREADY_ORDERED = "cart-already-ordered";
}
