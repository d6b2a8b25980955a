package dev.once.shop.producer.order;

import dev.once.Outbox;
import dev.once.shop.producer.Refusal;
import dev.once.shop.producer.order.Transfer.Kind;
import dev.once.shop.producer.order.Transfer.Status;
import dev.once.shop.producer.reads.ConsumerReads;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/** Asks the gateway for payments and refunds, through the outbox and in the caller's transaction. */
@Component
public class Transfers {
    static final String GATEWAY = "gateway";

    private static final String INSERT = """
        insert into transfer (order_id, transfer_id, kind, amount) values (?, ?, ?, ?)
        """;

    private final JdbcClient db;
    private final Orders orders;
    private final Outbox outbox;
    private final ConsumerReads consumer;

    Transfers(JdbcClient db, Orders orders, Outbox outbox, ConsumerReads consumer) {
        this.db = db;
        this.orders = orders;
        this.outbox = outbox;
        this.consumer = consumer;
    }

    /** Pays the order's total. An amount, if the client states one, must be that. */
    public Transfer pay(String orderId, @Nullable Long amount) {
        Order order = orders.lock(orderId);
        order.requirePayable(Objects.requireNonNullElse(amount, order.total()));
        String status = consumer.order(orderId)
                .orElseThrow(() -> Refusal.notYet(
                        HttpStatus.CONFLICT,
                        "Order %s is not confirmed yet. Send this request again shortly.".formatted(orderId)))
                .status();
        if (!status.equals("CONFIRMED")) {
            throw order.refuse("is %s, and only a confirmed order is paid".formatted(status.toLowerCase(Locale.ROOT)));
        }
        return request(orderId, Kind.PAYMENT, order.total());
    }

    Transfer refund(String orderId, long amount) {
        orders.lock(orderId).requireRefundable(amount);
        return request(orderId, Kind.REFUND, amount);
    }

    private Transfer request(String orderId, Kind kind, long amount) {
        if (!outbox.has(GATEWAY)) {
            throw new ResponseStatusException(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    "The shop has no payment gateway. Set once.destinations.gateway.url and .secret.");
        }
        Transfer transfer = new Transfer(orderId, UUID.randomUUID().toString(), kind, amount, Status.PENDING, null);
        db.sql(INSERT).params(orderId, transfer.id(), kind.name(), amount).update();
        outbox.send(GATEWAY, kind.noun() + ".requested", orderId, transfer.toEvent());
        return transfer;
    }
}
