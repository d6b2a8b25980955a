package dev.once.shop.consumer.like;

import dev.once.shop.model.LikeEvent;

/** A user and a product, ordered as the table's index is. */
public record Pair(long userId, long productId) implements Comparable<Pair> {

    public static Pair of(LikeEvent event) {
        return new Pair(event.userId(), event.productId());
    }

    @Override
    public int compareTo(Pair other) {
        return userId != other.userId ? Long.compare(userId, other.userId) : Long.compare(productId, other.productId);
    }
}
