package dev.once.shop.model;

import java.util.List;

/** The shop's Kafka topics. Each consumer is named after the one that it reads. */
public final class Topics {
    public static final String STOCK = "stock";
    public static final String ORDERS = "orders";
    public static final String LIKES = "likes";
    public static final String ORDER_RESULTS = "order-results";
    public static final List<String> ALL = List.of(STOCK, ORDERS, LIKES, ORDER_RESULTS);

    private Topics() {}
}
