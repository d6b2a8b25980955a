package dev.once.cli.demo;

import dev.once.shop.model.OrderEvent;
import dev.once.shop.model.OrderLine;
import dev.once.shop.model.OrderPaid;
import dev.once.shop.model.OrderPlaced;
import dev.once.shop.model.OrderRefunded;
import dev.once.shop.model.VoucherBooked;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The model's rules for orders. */
final class OrderModel {

    enum Status {
        CONFIRMED,
        REJECTED,
        PAID,
        REFUNDED,
        CANCELLED
    }

    record Reference(String kind, String id) {}

    record Voucher(String orderId, long amount) {}

    /** How the database settled what orders on different partitions compete for. */
    record Verdicts(Set<String> rejected, Map<Reference, String> bookedFor) {}

    private record Cart(long userId, String cartId) {}

    static final class Order {
        final OrderPlaced placed;
        Status status;
        long paid;

        Order(OrderPlaced placed, Status status) {
            this.placed = placed;
            this.status = status;
        }

        private Cart cart() {
            return new Cart(placed.userId(), placed.cartId());
        }

        private Map<Long, Long> wanted() {
            Map<Long, Long> units = new HashMap<>();
            for (OrderLine line : placed.lines()) {
                units.merge(line.productId(), line.quantity(), Long::sum);
            }
            return units;
        }
    }

    final Map<String, Order> byId = new HashMap<>();
    final Map<Reference, Voucher> vouchers = new HashMap<>();
    private final Map<Long, Long> stock;
    private final @Nullable Verdicts verdicts;
    private final Map<Cart, Integer> liveOrders = new HashMap<>();
    private final Map<String, List<OrderEvent>> waiting = new HashMap<>();
    private final Set<String> overflowed = new HashSet<>();
    private long setAside;

    OrderModel(Map<Long, Long> stock, @Nullable Verdicts verdicts) {
        this.stock = stock;
        this.verdicts = verdicts;
    }

    void apply(OrderEvent event) {
        if (overflowed.contains(event.orderId())) {
            setAside++;
        } else if (settle(event)) {
            releaseWaiting(event.orderId());
        } else {
            waiting.computeIfAbsent(event.orderId(), id -> new ArrayList<>()).add(event);
        }
    }

    long parked() {
        return setAside + waiting.values().stream().mapToLong(List::size).sum();
    }

    /** The verdicts taken from the database that no order of arrival explains. */
    List<String> unexplainedVerdicts() {
        if (verdicts == null) {
            return List.of();
        }
        Map<Long, Long> supplied = new HashMap<>(stock);
        Map<Long, Long> lowest = new HashMap<>(stock);
        for (Order order : byId.values()) {
            if (order.status == Status.CANCELLED) {
                move(lowest, order, -1);
            } else if (order.status != Status.REJECTED) {
                move(supplied, order, 1);
            }
        }
        List<String> unexplained = new ArrayList<>();
        byId.forEach((id, order) -> {
            int onCart = liveOrders.getOrDefault(order.cart(), 0);
            if (order.status == Status.REJECTED && onCart == 0 && covers(lowest, order)) {
                unexplained.add(id + " is rejected, though its cart was free and its stock never ran short");
            } else if (order.status != Status.REJECTED && (onCart > 1 || !covers(supplied, order))) {
                unexplained.add(id + " is not rejected, though its cart was taken or its stock never came in");
            }
        });
        return unexplained;
    }

    /** Tries the order's waiting events, and starts again from the oldest whenever one is settled. */
    private void releaseWaiting(String orderId) {
        List<OrderEvent> events = waiting.getOrDefault(orderId, List.of());
        int next = 0;
        while (next < events.size()) {
            if (settle(events.get(next))) {
                events.remove(next);
                next = 0;
            } else {
                next++;
            }
        }
    }

    /** False if the event has to wait. */
    private boolean settle(OrderEvent event) {
        Order order = byId.get(event.orderId());
        if (event instanceof OrderPlaced placed) {
            if (order == null) {
                place(placed);
            } else if (!order.placed.equals(placed)) {
                setAside++;
            }
        } else if (order == null) {
            return false;
        } else if (event instanceof OrderPaid paid) {
            return book(order, new Reference(VoucherBooked.PAYMENT, paid.paymentId()), paid.amount());
        } else if (event instanceof OrderRefunded refunded) {
            return book(order, new Reference(VoucherBooked.REFUND, refunded.refundId()), -refunded.amount());
        } else if (order.status == Status.CONFIRMED) {
            order.status = Status.CANCELLED;
            move(stock, order, 1);
        }
        return true;
    }

    private void place(OrderPlaced placed) {
        Order order = new Order(placed, Status.REJECTED);
        byId.put(placed.orderId(), order);
        boolean confirmed = verdicts == null
                ? !liveOrders.containsKey(order.cart()) && covers(stock, order)
                : !verdicts.rejected.contains(placed.orderId());
        if (confirmed) {
            order.status = Status.CONFIRMED;
            liveOrders.merge(order.cart(), 1, Integer::sum);
            move(stock, order, -1);
        }
    }

    private boolean book(Order order, Reference reference, long amount) {
        Voucher voucher = new Voucher(order.placed.orderId(), amount);
        Voucher booked = vouchers.get(reference);
        String winner = verdicts == null ? null : verdicts.bookedFor.get(reference);
        if (booked != null) {
            setAside += booked.equals(voucher) ? 0 : 1;
        } else if (winner != null && !winner.equals(voucher.orderId())) {
            setAside++;
        } else if (-amount > order.paid) {
            return false;
        } else if (amount > Long.MAX_VALUE - order.paid) {
            overflowed.add(voucher.orderId());
            setAside++;
        } else {
            vouchers.put(reference, voucher);
            order.paid += amount;
            if (order.status == Status.CONFIRMED && order.paid >= order.placed.total()) {
                order.status = Status.PAID;
            } else if (order.status == Status.PAID && order.paid == 0) {
                order.status = Status.REFUNDED;
            }
        }
        return true;
    }

    private static boolean covers(Map<Long, Long> units, Order order) {
        return order.wanted().entrySet().stream()
                .allMatch(wanted -> units.getOrDefault(wanted.getKey(), 0L) >= wanted.getValue());
    }

    private static void move(Map<Long, Long> units, Order order, int direction) {
        order.wanted().forEach((product, wanted) -> units.merge(product, direction * wanted, Long::sum));
    }
}
