package dev.once.shop.model;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The catalogue of the shop's events and messages. The key of each is its data's {@link ShopEvent#key()}. */
public enum EventType {
    STOCK_RECEIVED("stock.received", StockReceived.class, Topics.STOCK),
    ORDER_PLACED("order.placed", OrderPlaced.class, Topics.ORDERS),
    ORDER_PAID("order.paid", OrderPaid.class, Topics.ORDERS),
    ORDER_REFUNDED("order.refunded", OrderRefunded.class, Topics.ORDERS),
    ORDER_CANCELLED("order.cancelled", OrderCancelled.class, Topics.ORDERS),
    LIKE_ADDED("like.added", LikeAdded.class, Topics.LIKES),
    LIKE_REMOVED("like.removed", LikeRemoved.class, Topics.LIKES),
    ORDER_CONFIRMED("order.confirmed", OrderConfirmed.class, Topics.ORDER_RESULTS),
    ORDER_REJECTED("order.rejected", OrderRejected.class, Topics.ORDER_RESULTS),
    REFUND_DUE("order.refund-due", RefundDue.class, Topics.ORDER_RESULTS),
    VOUCHER_BOOKED("voucher.booked", VoucherBooked.class, null),
    SHIPMENT_REQUESTED("shipment.requested", ShipmentRequested.class, null);

    private static final Map<String, EventType> BY_NAME = index(EventType::typeName);
    private static final Map<Class<?>, EventType> BY_CLASS = index(EventType::dataClass);

    private final String typeName;
    private final Class<? extends ShopEvent> dataClass;
    private final @Nullable String topic;

    EventType(String typeName, Class<? extends ShopEvent> dataClass, @Nullable String topic) {
        this.typeName = typeName;
        this.dataClass = dataClass;
        this.topic = topic;
    }

    public static Optional<EventType> named(String typeName) {
        return Optional.ofNullable(BY_NAME.get(typeName));
    }

    public static EventType of(ShopEvent data) {
        return Objects.requireNonNull(BY_CLASS.get(data.getClass()));
    }

    /** The types that the shop consumes, as against those that it sends. */
    public static List<EventType> incoming() {
        return Arrays.stream(values())
                .filter(type -> !OrderMessage.class.isAssignableFrom(type.dataClass))
                .toList();
    }

    /** The classes of a family, such as {@link OrderEvent}, by type name. */
    public static <T extends ShopEvent> Map<String, Class<? extends T>> classesOf(Class<T> family) {
        return Arrays.stream(values())
                .filter(type -> family.isAssignableFrom(type.dataClass))
                .collect(Collectors.toUnmodifiableMap(EventType::typeName, type -> type.dataClass.asSubclass(family)));
    }

    /** The name on the wire, such as {@code order.placed}. */
    public String typeName() {
        return typeName;
    }

    public Class<? extends ShopEvent> dataClass() {
        return dataClass;
    }

    /** Its Kafka topic. Fails for the two messages that only go to partners over HTTP. */
    public String topic() {
        if (topic == null) {
            throw new IllegalStateException(typeName + " goes to partners over HTTP and has no topic");
        }
        return topic;
    }

    /** The JSON Schema (2020-12) of its data. */
    public String schema() {
        try (InputStream json = EventType.class.getResourceAsStream("/shop/schema/" + typeName + ".json")) {
            return new String(Objects.requireNonNull(json).readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static <K> Map<K, EventType> index(Function<EventType, K> key) {
        return Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(key, type -> type));
    }
}
