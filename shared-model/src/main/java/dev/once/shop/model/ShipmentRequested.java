package dev.once.shop.model;

import java.util.List;

/** {@code shipment.requested}: the order is paid in full. */
public record ShipmentRequested(String orderId, long userId, List<OrderLine> lines) implements OrderMessage {}
