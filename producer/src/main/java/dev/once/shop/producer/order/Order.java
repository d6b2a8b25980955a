package dev.once.shop.producer.order;

import dev.once.shop.model.OrderLine;
import dev.once.shop.producer.Refusal;
import dev.once.shop.producer.order.Transfer.Kind;
import dev.once.shop.producer.order.Transfer.Status;
import java.util.List;
import java.util.Optional;

/** An order as the producer knows it, with the rules of its money. A transfer that is pending blocks as if it were made. */
public record Order(String id, List<OrderLine> lines, boolean cancelled, List<Transfer> transfers) {

    public long total() {
        return OrderLine.total(lines);
    }

    /** The one payment that is pending or made. */
    public Optional<Transfer> payment() {
        return transfers.stream()
                .filter(transfer -> transfer.kind() == Kind.PAYMENT && transfer.status() != Status.DECLINED)
                .findFirst();
    }

    void requireUnpaid() {
        Optional<Transfer> payment = payment();
        if (payment.isPresent()) {
            throw refuse(payment.get().status() == Status.PENDING ? "is being paid" : "is already paid");
        }
    }

    void requirePayable(long amount) {
        requireUnpaid();
        if (cancelled) {
            throw refuse("is cancelled");
        } else if (amount != total()) {
            throw refuse("is paid in one payment of %d, not %d".formatted(total(), amount));
        }
    }

    void requireRefundable(long amount) {
        // A pending payment may yet be declined, and then a refund would give away money that never came.
        long left = payment()
                .filter(payment -> payment.status() == Status.SUCCEEDED)
                .orElseThrow(() -> refuse("is not paid"))
                .amount();
        left -= transfers.stream()
                .filter(transfer -> transfer.kind() == Kind.REFUND && transfer.status() != Status.DECLINED)
                .mapToLong(Transfer::amount)
                .sum();
        if (amount > left) {
            throw refuse("has %d left to refund, not %d".formatted(left, amount));
        }
    }

    Refusal refuse(String why) {
        return Refusal.clash("Order %s %s.".formatted(id, why));
    }
}
