package dev.once.cli.demo;

import dev.once.shop.model.OrderCancelled;
import dev.once.shop.model.OrderLine;
import dev.once.shop.model.OrderPaid;
import dev.once.shop.model.OrderPlaced;
import dev.once.shop.model.OrderRefunded;
import dev.once.shop.model.ShopEvent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The events of an endless run of orders, many of which are under way at once. */
final class SampleOrders implements Supplier<ShopEvent> {

    private static final int UNDER_WAY = 500;

    private final SampleEvents shape;
    private final SplittableRandom random;
    private final List<List<ShopEvent>> toCome =
            Stream.<List<ShopEvent>>generate(ArrayList::new).limit(UNDER_WAY).toList();
    private long orders;

    SampleOrders(SampleEvents shape, SplittableRandom random) {
        this.shape = shape;
        this.random = random;
    }

    @Override
    public ShopEvent get() {
        List<ShopEvent> events = toCome.get(random.nextInt(UNDER_WAY));
        if (events.isEmpty()) {
            planOrder(events);
        }
        return events.remove(0);
    }

    private void planOrder(List<ShopEvent> events) {
        String number = shape.seed() + "-" + ++orders;
        String id = "order-" + number;
        List<OrderLine> lines =
                Stream.generate(this::line).limit(random.nextInt(1, 6)).toList();
        OrderPlaced placed = new OrderPlaced(id, shape.user(random), "cart-" + number, lines);
        events.add(placed);
        int fate = random.nextInt(100);
        if (fate < 85) {
            events.add(new OrderPaid(id, "payment-" + number, placed.total()));
        }
        if (fate < 8) {
            events.add(new OrderRefunded(id, "refund-" + number, placed.total()));
        }
        if (fate >= 92) {
            events.add(new OrderCancelled(id));
        }
        if (events.size() > 1 && random.nextDouble() < shape.early()) {
            Collections.swap(events, 0, 1);
        }
    }

    private OrderLine line() {
        long product = shape.product(random);
        return new OrderLine(product, random.nextInt(1, 4), 500 + product % 40 * 250);
    }
}
