package dev.once.shop.model;

/** What the shop tells its partners about an order. */
public sealed interface OrderMessage extends ShopEvent
        permits OrderConfirmed, OrderRejected, RefundDue, VoucherBooked, ShipmentRequested {

    String orderId();

    @Override
    default String key() {
        return orderId();
    }
}
