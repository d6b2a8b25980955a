package dev.once.shop.producer.storefront;

import dev.once.shop.producer.Refusal;
import dev.once.shop.producer.order.Order;
import dev.once.shop.producer.order.Transfer;
import dev.once.shop.producer.reads.ConsumerReads;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The model of the page that shows one order. */
record OrderPage(String id, Stage stage, List<Line> lines, String total, UUID key) {

    record Line(String name, long quantity, String amount) {}

    /** A stage that is {@code waiting} ends by itself, so the page watches it. */
    record Stage(String name, String title, String text, boolean waiting, boolean payable) {
        static final Stage PLACED = new Stage("placed", "Order received", "We are checking the stock.", true, false);
        static final Stage CONFIRMED =
                new Stage("confirmed", "Ready to pay", "Everything is in stock and set aside for you.", false, true);
        static final Stage DECLINED =
                new Stage("declined", "Payment declined", "Nothing was charged. You can try again.", false, true);
        static final Stage PAYING =
                new Stage("paying", "Taking your payment", "It goes through even if you leave this page.", true, false);
        static final Stage PAID = new Stage("paid", "Paid. Thank you!", "We are packing your order.", false, false);
        static final Stage REFUNDED = new Stage("refunded", "Refunded", "Your money is on its way back.", false, false);
        static final Stage CANCELLED = new Stage("cancelled", "Cancelled", "Nothing was charged.", false, false);
        static final Stage REJECTED =
                new Stage("rejected", "Out of stock", "We cannot fill this order. Nothing was charged.", false, false);
    }

    static OrderPage of(Order order, ConsumerReads consumer) {
        List<Line> lines = order.lines().stream()
                .map(line -> new Line(
                        Catalogue.nameOf(line.productId()),
                        line.quantity(),
                        Catalogue.won(line.quantity() * line.unitPrice())))
                .toList();
        Stage stage = stage(order, statusAt(consumer, order));
        return new OrderPage(order.id(), stage, lines, Catalogue.won(order.total()), UUID.randomUUID());
    }

    private static String statusAt(ConsumerReads consumer, Order order) {
        try {
            return consumer.order(order.id())
                    .map(ConsumerReads.OrderStatus::status)
                    .orElse("");
        } catch (Refusal consumerIsAway) {
            return "";
        }
    }

    // What the producer itself has recorded comes first, since the consumer may not have heard of it yet.
    private static Stage stage(Order order, String consumersStatus) {
        Optional<Transfer> payment = order.payment();
        if (order.cancelled()) {
            return Stage.CANCELLED;
        } else if (payment.isPresent() && !consumersStatus.equals("REFUNDED")) {
            return payment.get().status() == Transfer.Status.PENDING ? Stage.PAYING : Stage.PAID;
        }
        return switch (consumersStatus) {
            case "CONFIRMED" -> order.transfers().isEmpty() ? Stage.CONFIRMED : Stage.DECLINED;
            case "PAID" -> Stage.PAID;
            case "REFUNDED" -> Stage.REFUNDED;
            case "CANCELLED" -> Stage.CANCELLED;
            case "REJECTED" -> Stage.REJECTED;
            default -> Stage.PLACED;
        };
    }
}
