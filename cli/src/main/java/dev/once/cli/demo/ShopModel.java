package dev.once.cli.demo;

import dev.once.cli.demo.OrderModel.Verdicts;
import dev.once.shop.model.LikeAdded;
import dev.once.shop.model.LikeEvent;
import dev.once.shop.model.OrderEvent;
import dev.once.shop.model.ShopEvent;
import dev.once.shop.model.StockReceived;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the shop's tables should hold, worked out in memory, one event at a time. It shares no code with the consumer's
 * handlers, so that it can judge them. It has no ledger: give it each event once.
 */
public final class ShopModel {

    record Pair(long userId, long productId) {
        // A record's own hash gives neighbouring users and products the same few values.
        @Override
        public int hashCode() {
            return Long.hashCode(userId * 0x9E3779B97F4A7C15L + productId);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Pair pair && pair.userId == userId && pair.productId == productId;
        }
    }

    record Like(boolean liked, Instant time) {}

    final Map<Long, Long> stock = new HashMap<>();
    final Map<Pair, Like> likes = new HashMap<>();
    final OrderModel orders;
    private final Set<Long> overflowed = new HashSet<>();
    private long parkedStock;

    /** A model that takes the order of events as the order in which they compete for stock and carts. */
    public ShopModel() {
        this(null);
    }

    private ShopModel(@Nullable Verdicts verdicts) {
        orders = new OrderModel(stock, verdicts);
    }

    /**
     * A model for events that ran on several partitions, where either of two orders may get the last item. It takes from
     * the database which orders were rejected, and {@link #differences} checks that each verdict had its cause. All
     * stock must have come in before the first order.
     */
    public static ShopModel following(Connection database) throws SQLException {
        return new ShopModel(TableCheck.verdicts(database));
    }

    /** Applies the event unless it is a duplicate. */
    public void apply(SampleEvent event) {
        if (!event.duplicate()) {
            apply(event.data(), event.time());
        }
    }

    public void apply(ShopEvent data, Instant time) {
        if (data instanceof StockReceived received) {
            receive(received);
        } else if (data instanceof LikeEvent like) {
            likes.merge(
                    new Pair(like.userId(), like.productId()),
                    new Like(like instanceof LikeAdded, time),
                    (known, next) -> next.time.isBefore(known.time) ? known : next);
        } else if (data instanceof OrderEvent event) {
            orders.apply(event);
        } else {
            throw new IllegalArgumentException("The shop does not consume " + data);
        }
    }

    /** How many of the events should be parked now: waiting, in conflict with an order, failed, or held. */
    public long parked() {
        return parkedStock + orders.parked();
    }

    /** How the shop's tables differ from the model, in words and at most ten for each table. Empty if they agree. */
    public List<String> differences(Connection database) throws SQLException {
        return new TableCheck(this, database).differences();
    }

    private void receive(StockReceived received) {
        long product = received.productId();
        if (overflowed.contains(product) || stock.getOrDefault(product, 0L) > Long.MAX_VALUE - received.quantity()) {
            overflowed.add(product);
            parkedStock++;
        } else {
            stock.merge(product, received.quantity(), Long::sum);
        }
    }
}
