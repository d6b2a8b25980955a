package dev.once.shop.model;

/** The data of an event or message of the shop. An instance is valid: constructors refuse anything else. */
public sealed interface ShopEvent permits StockReceived, OrderEvent, LikeEvent, OrderMessage {

    /** Its Kafka key. Events with one key keep their order. */
    String key();
}
