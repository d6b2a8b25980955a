package dev.once.shop.consumer.order;

import dev.once.shop.model.OrderEvent;
import dev.once.shop.model.OrderPaid;
import dev.once.shop.model.OrderRefunded;
import dev.once.shop.model.VoucherBooked;
import org.jspecify.annotations.Nullable;

/** A paymentId or refundId, which can have one voucher. */
public record Reference(String kind, String id) {

    public static Reference of(VoucherBooked voucher) {
        return new Reference(voucher.kind(), voucher.reference());
    }

    /** Null for an event that moves no money. */
    public static @Nullable Reference in(OrderEvent event) {
        if (event instanceof OrderPaid paid) {
            return new Reference(VoucherBooked.PAYMENT, paid.paymentId());
        }
        return event instanceof OrderRefunded refund ? new Reference(VoucherBooked.REFUND, refund.refundId()) : null;
    }
}
