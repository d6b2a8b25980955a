package dev.once.shop.consumer.order;

import dev.once.Outcome;
import dev.once.shop.consumer.order.Order.Status;
import dev.once.shop.model.OrderConfirmed;
import dev.once.shop.model.OrderEvent;
import dev.once.shop.model.OrderLine;
import dev.once.shop.model.OrderMessage;
import dev.once.shop.model.OrderPaid;
import dev.once.shop.model.OrderPlaced;
import dev.once.shop.model.OrderRefunded;
import dev.once.shop.model.OrderRejected;
import dev.once.shop.model.RefundDue;
import dev.once.shop.model.ShipmentRequested;
import dev.once.shop.model.VoucherBooked;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rules of orders. They change nothing themselves, and give the same answer whenever an event is replayed. */
public final class OrderRules {
    private static final Decision NOTHING = Decision.unchanged(Outcome.APPLIED);

    private OrderRules() {}

    public static Decision decide(OrderEvent event, Instant time, Books books) {
        Order order = books.order(event.orderId());
        if (event instanceof OrderPlaced placed) {
            return order == null ? place(placed, books) : placeAgain(placed, order);
        }
        if (order == null) {
            return Decision.unchanged(new Outcome.Waiting("the order is not placed yet"));
        }
        if (event instanceof OrderPaid paid) {
            return book(order, voucher(order, VoucherBooked.PAYMENT, paid.paymentId(), paid.amount(), time), books);
        }
        if (event instanceof OrderRefunded refund) {
            return book(order, voucher(order, VoucherBooked.REFUND, refund.refundId(), -refund.amount(), time), books);
        }
        return cancel(order);
    }

    private static Decision place(OrderPlaced placed, Books books) {
        if (books.isOrdered(Cart.of(placed))) {
            return reject(placed, OrderRejected.CART_ALREADY_ORDERED);
        }
        if (!inStock(placed.lines(), books)) {
            return reject(placed, OrderRejected.OUT_OF_STOCK);
        }
        OrderConfirmed confirmed = new OrderConfirmed(placed.orderId(), placed.userId(), placed.total());
        return new Decision(Outcome.APPLIED, Order.of(placed, null), -1, null, List.of(confirmed));
    }

    // A product may stand on several lines.
    private static boolean inStock(List<OrderLine> lines, Books books) {
        Map<Long, Long> wanted = new HashMap<>();
        for (OrderLine line : lines) {
            if (wanted.merge(line.productId(), line.quantity(), Long::sum) > books.stock(line.productId())) {
                return false;
            }
        }
        return true;
    }

    private static Decision reject(OrderPlaced placed, String reason) {
        OrderRejected rejected = new OrderRejected(placed.orderId(), placed.userId(), reason);
        return new Decision(Outcome.APPLIED, Order.of(placed, reason), 0, null, List.of(rejected));
    }

    private static Decision placeAgain(OrderPlaced placed, Order known) {
        return Cart.of(placed).equals(known.cart()) && placed.lines().equals(known.lines())
                ? NOTHING
                : Decision.unchanged(new Outcome.Conflict("this orderId was placed with another user, cart or lines"));
    }

    private static Decision cancel(Order order) {
        return order.status() == Status.CONFIRMED
                ? new Decision(Outcome.APPLIED, order.with(Status.CANCELLED, order.paid()), 1, null, List.of())
                : NOTHING;
    }

    private static VoucherBooked voucher(Order order, String kind, String reference, long amount, Instant time) {
        return new VoucherBooked(order.id(), kind, reference, amount, time.truncatedTo(ChronoUnit.MICROS));
    }

    private static Decision book(Order order, VoucherBooked voucher, Books books) {
        VoucherBooked known = books.voucher(Reference.of(voucher));
        if (known == null) {
            return voucher.amount() > 0 ? pay(order, voucher) : refund(order, voucher);
        }
        return known.amount() == voucher.amount() && known.orderId().equals(voucher.orderId())
                ? NOTHING
                : Decision.unchanged(
                        new Outcome.Conflict("this " + voucher.kind() + "Id was booked with another amount or order"));
    }

    private static Decision pay(Order order, VoucherBooked payment) {
        long paid = Math.addExact(order.paid(), payment.amount());
        long total = order.total();
        Status status = order.status();
        boolean wanted = status == Status.CONFIRMED || status == Status.PAID;
        long surplus = wanted ? Math.min(payment.amount(), paid - total) : payment.amount();

        List<OrderMessage> messages = new ArrayList<>(3);
        messages.add(payment);
        if (status == Status.CONFIRMED && paid >= total) {
            status = Status.PAID;
            messages.add(new ShipmentRequested(order.id(), order.cart().userId(), order.lines()));
        }
        if (surplus > 0) {
            messages.add(new RefundDue(order.id(), payment.reference(), surplus));
        }
        return new Decision(Outcome.APPLIED, order.with(status, paid), 0, payment, messages);
    }

    private static Decision refund(Order order, VoucherBooked refund) {
        long paid = order.paid() + refund.amount();
        if (paid < 0) {
            return Decision.unchanged(new Outcome.Waiting("the refund exceeds what is paid"));
        }
        Status status = order.status() == Status.PAID && paid == 0 ? Status.REFUNDED : order.status();
        return new Decision(Outcome.APPLIED, order.with(status, paid), 0, refund, List.of(refund));
    }
}
