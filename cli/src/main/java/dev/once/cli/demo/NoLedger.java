package dev.once.cli.demo;

import dev.once.cli.demo.OrderModel.Order;
import dev.once.cli.demo.OrderModel.Status;
import dev.once.shop.model.LikeAdded;
import dev.once.shop.model.LikeEvent;
import dev.once.shop.model.OrderPaid;
import dev.once.shop.model.OrderPlaced;
import dev.once.shop.model.OrderRefunded;
import dev.once.shop.model.ShopEvent;
import dev.once.shop.model.StockReceived;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.Map;

/** The totals of handlers that add up every record they get. Orders end as they did in the model. */
final class NoLedger {

    private final ShopModel model;
    private final Map<Total, BigInteger> totals = new EnumMap<>(Total.class);

    NoLedger(ShopModel model) {
        this.model = model;
        for (Total total : Total.values()) {
            totals.put(total, BigInteger.ZERO);
        }
    }

    void count(ShopEvent event) {
        if (event instanceof StockReceived received) {
            add(Total.STOCK, received.quantity());
        } else if (event instanceof LikeEvent) {
            add(Total.LIKES, event instanceof LikeAdded ? 1 : -1);
        } else if (event instanceof OrderPaid paid) {
            add(Total.PAID, paid.amount());
        } else if (event instanceof OrderRefunded refunded) {
            add(Total.REFUNDED, refunded.amount());
        } else if (event instanceof OrderPlaced placed) {
            add(Total.ORDERS, 1);
            Order order = model.orders.byId.get(placed.orderId());
            if (order != null && order.status != Status.REJECTED && order.status != Status.CANCELLED) {
                placed.lines().forEach(line -> add(Total.STOCK, -line.quantity()));
            }
        }
    }

    Map<Total, BigInteger> totals() {
        return totals;
    }

    private void add(Total total, long amount) {
        totals.merge(total, BigInteger.valueOf(amount), BigInteger::add);
    }
}
