package dev.once.shop.model;

import java.time.Instant;

/**
 * {@code voucher.booked}: an entry in the books.
 *
 * @param kind {@link #PAYMENT} or {@link #REFUND}
 * @param reference the paymentId or refundId
 * @param amount negative for a refund
 */
public record VoucherBooked(String orderId, String kind, String reference, long amount, Instant bookedAt)
        implements OrderMessage {
    public static final String PAYMENT = "payment";
    public static final String REFUND = "refund";
}
