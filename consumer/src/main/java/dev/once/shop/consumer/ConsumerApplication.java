package dev.once.shop.consumer;

import dev.once.EventConsumer;
import dev.once.shop.consumer.like.LikeHandler;
import dev.once.shop.consumer.order.OrderHandler;
import dev.once.shop.consumer.stock.StockHandler;
import dev.once.shop.model.EventType;
import dev.once.shop.model.LikeEvent;
import dev.once.shop.model.OrderEvent;
import dev.once.shop.model.StockReceived;
import dev.once.shop.model.Topics;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** The shop's downstream service: three consumers, each named after its topic, and the reads over their tables. */
@SpringBootApplication(proxyBeanMethods = false)
public class ConsumerApplication {

    public static void main(String[] args) {
        SpringApplication.run(ConsumerApplication.class, args);
    }

    @Bean
    EventConsumer stock(StockHandler handler) {
        return EventConsumer.named(Topics.STOCK)
                .topics(Topics.STOCK)
                .onBatch(EventType.classesOf(StockReceived.class), handler)
                .build();
    }

    @Bean
    EventConsumer orders(OrderHandler handler) {
        return EventConsumer.named(Topics.ORDERS)
                .topics(Topics.ORDERS)
                .onBatch(EventType.classesOf(OrderEvent.class), handler)
                .build();
    }

    @Bean
    EventConsumer likes(LikeHandler handler) {
        return EventConsumer.named(Topics.LIKES)
                .topics(Topics.LIKES)
                .onBatch(EventType.classesOf(LikeEvent.class), handler)
                .unordered()
                .projection("product_like", "like_count")
                .build();
    }
}
