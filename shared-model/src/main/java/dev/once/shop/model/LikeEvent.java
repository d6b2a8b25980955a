package dev.once.shop.model;

/** A user's latest word on a product. */
public sealed interface LikeEvent extends ShopEvent permits LikeAdded, LikeRemoved {

    long userId();

    long productId();

    @Override
    default String key() {
        return Long.toString(productId());
    }
}
