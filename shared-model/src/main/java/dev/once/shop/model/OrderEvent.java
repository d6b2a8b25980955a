package dev.once.shop.model;

/** Something that happened to an order upstream. */
public sealed interface OrderEvent extends ShopEvent permits OrderPlaced, OrderPaid, OrderRefunded, OrderCancelled {

    String orderId();

    @Override
    default String key() {
        return orderId();
    }
}
