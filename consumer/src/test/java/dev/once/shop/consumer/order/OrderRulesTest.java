package dev.once.shop.consumer.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.once.Outcome;
import dev.once.shop.consumer.order.Order.Status;
import dev.once.shop.model.OrderCancelled;
import dev.once.shop.model.OrderConfirmed;
import dev.once.shop.model.OrderEvent;
import dev.once.shop.model.OrderLine;
import dev.once.shop.model.OrderPaid;
import dev.once.shop.model.OrderPlaced;
import dev.once.shop.model.OrderRefunded;
import dev.once.shop.model.OrderRejected;
import dev.once.shop.model.RefundDue;
import dev.once.shop.model.ShipmentRequested;
import dev.once.shop.model.VoucherBooked;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OrderRulesTest {
    private static final Instant TIME = Instant.parse("2027-01-02T00:00:00Z");
    private static final OrderLine TWO_FOR_100 = new OrderLine(1, 2, 50);

    private final LoadedBooks books =
            new LoadedBooks(new HashMap<>(), new HashMap<>(), new HashSet<>(), Map.of(1L, 5L, 2L, 1L));

    @Test
    void anOrderTakesStockForAllLinesOrForNone() {
        assertThat(place("a", "cart-a", TWO_FOR_100).messages()).containsExactly(new OrderConfirmed("a", 9, 100));
        assertThat(place("b", "cart-b", TWO_FOR_100, new OrderLine(2, 2, 1)).messages())
                .containsExactly(new OrderRejected("b", 9, "out-of-stock"));
        assertThat(books.stock(1)).isEqualTo(3);
        assertThat(books.stock(2)).isEqualTo(1);
    }

    @Test
    void linesOfOneProductCountTogether() {
        place("a", "cart", TWO_FOR_100, TWO_FOR_100, TWO_FOR_100);
        assertThat(status("a")).isEqualTo(Status.REJECTED);
    }

    @Test
    void onlyARejectedOrderLeavesItsCartFree() {
        place("a", "cart", new OrderLine(3, 1, 1));
        place("b", "cart", TWO_FOR_100);
        apply(new OrderCancelled("b"));
        assertThat(status("b")).isEqualTo(Status.CANCELLED);
        assertThat(place("c", "cart", TWO_FOR_100).messages())
                .containsExactly(new OrderRejected("c", 9, "cart-already-ordered"));
    }

    @Test
    void aKnownOrderIdChangesNothingOrIsAConflict() {
        place("a", "cart", TWO_FOR_100);
        assertThat(place("a", "cart", TWO_FOR_100)).isEqualTo(Decision.unchanged(Outcome.APPLIED));
        assertThat(place("a", "cart", new OrderLine(1, 1, 100)).outcome()).isInstanceOf(Outcome.Conflict.class);
        assertThat(books.stock(1)).isEqualTo(3);
    }

    @Test
    void anOrderShipsOnceItsPaymentsReachTheTotalAndTheSurplusIsDueBack() {
        place("a", "cart", TWO_FOR_100);
        assertThat(apply(new OrderPaid("a", "p1", 60)).messages()).containsExactly(payment("a", "p1", 60));
        assertThat(apply(new OrderPaid("a", "p2", 60)).messages())
                .containsExactly(
                        payment("a", "p2", 60),
                        new ShipmentRequested("a", 9, List.of(TWO_FOR_100)),
                        new RefundDue("a", "p2", 20));
        assertThat(apply(new OrderPaid("a", "p3", 5)).messages())
                .containsExactly(payment("a", "p3", 5), new RefundDue("a", "p3", 5));
        assertThat(status("a")).isEqualTo(Status.PAID);
    }

    @Test
    void moneyForARejectedOrCancelledOrderIsBookedAndDueBack() {
        place("a", "cart-a", new OrderLine(3, 1, 100));
        place("b", "cart-b", TWO_FOR_100);
        apply(new OrderCancelled("b"));
        for (String id : List.of("a", "b")) {
            assertThat(apply(new OrderPaid(id, "p" + id, 100)).messages())
                    .containsExactly(payment(id, "p" + id, 100), new RefundDue(id, "p" + id, 100));
        }
        assertThat(List.of(status("a"), status("b"))).containsExactly(Status.REJECTED, Status.CANCELLED);
    }

    @Test
    void aPaymentIdIsBookedOnce() {
        place("a", "cart-a", TWO_FOR_100);
        place("b", "cart-b", TWO_FOR_100);
        apply(new OrderPaid("a", "p", 60));
        assertThat(apply(new OrderPaid("a", "p", 60))).isEqualTo(Decision.unchanged(Outcome.APPLIED));
        assertThat(apply(new OrderPaid("a", "p", 61)).outcome()).isInstanceOf(Outcome.Conflict.class);
        assertThat(apply(new OrderPaid("b", "p", 60)).outcome()).isInstanceOf(Outcome.Conflict.class);
        assertThat(books.newVouchers()).hasSize(1);
    }

    @Test
    void aRefundWaitsWhileItExceedsWhatIsPaidAndTheLastOneEndsTheOrder() {
        assertThat(apply(new OrderRefunded("a", "r1", 40)).outcome()).isInstanceOf(Outcome.Waiting.class);
        place("a", "cart", TWO_FOR_100);
        assertThat(apply(new OrderRefunded("a", "r1", 40)).outcome()).isInstanceOf(Outcome.Waiting.class);
        apply(new OrderPaid("a", "p", 100));
        assertThat(apply(new OrderRefunded("a", "r1", 40)).messages())
                .containsExactly(new VoucherBooked("a", "refund", "r1", -40, TIME));
        assertThat(status("a")).isEqualTo(Status.PAID);
        apply(new OrderRefunded("a", "r2", 60));
        assertThat(status("a")).isEqualTo(Status.REFUNDED);
        assertThat(apply(new OrderRefunded("a", "r2", 60))).isEqualTo(Decision.unchanged(Outcome.APPLIED));
    }

    @Test
    void onlyAConfirmedOrderIsCancelledAndItsStockReturnsOnce() {
        place("a", "cart-a", TWO_FOR_100);
        place("b", "cart-b", TWO_FOR_100);
        apply(new OrderPaid("b", "p", 100));
        List.of("a", "a", "b").forEach(id -> apply(new OrderCancelled(id)));
        assertThat(status("b")).isEqualTo(Status.PAID);
        assertThat(books.stock(1)).isEqualTo(3);
    }

    private Decision place(String id, String cart, OrderLine... lines) {
        return apply(new OrderPlaced(id, 9, cart, List.of(lines)));
    }

    private Decision apply(OrderEvent event) {
        Decision decision = OrderRules.decide(event, TIME, books);
        books.enter(decision);
        return decision;
    }

    private Status status(String id) {
        return books.order(id).status();
    }

    private static VoucherBooked payment(String orderId, String reference, long amount) {
        return new VoucherBooked(orderId, "payment", reference, amount, TIME);
    }
}
