package dev.once.shop.producer.point;

import dev.once.shop.model.Require;

/** A positive number of points for, or from, a user. */
public record Points(long userId, long amount) {

    public Points {
        Require.positive("amount", amount);
    }
}
