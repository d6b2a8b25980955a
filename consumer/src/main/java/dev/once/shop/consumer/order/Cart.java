package dev.once.shop.consumer.order;

import dev.once.shop.model.OrderPlaced;

/** A user's cart, which can have one order that was not rejected. */
public record Cart(long userId, String cartId) {

    public static Cart of(OrderPlaced order) {
        return new Cart(order.userId(), order.cartId());
    }
}
