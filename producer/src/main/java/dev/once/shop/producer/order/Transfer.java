package dev.once.shop.producer.order;

import dev.once.shop.model.OrderEvent;
import dev.once.shop.model.OrderPaid;
import dev.once.shop.model.OrderRefunded;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A payment or a refund that the gateway was asked for. */
public record Transfer(
        String orderId,
        String id,
        Kind kind,
        long amount,
        Status status,
        @Nullable String gatewayAnswer) {

    public enum Kind {
        PAYMENT,
        REFUND;

        String noun() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public enum Status {
        PENDING,
        SUCCEEDED,
        DECLINED
    }

    /** What the gateway is asked for, and what the shop announces once it is done. */
    OrderEvent toEvent() {
        return kind == Kind.PAYMENT ? new OrderPaid(orderId, id, amount) : new OrderRefunded(orderId, id, amount);
    }
}
