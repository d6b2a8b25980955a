package dev.once.shop.producer.order;

import dev.once.Answers;
import dev.once.Destination;
import dev.once.shop.producer.ShopEvents;
import dev.once.shop.producer.order.Transfer.Status;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Settles a transfer when the gateway answers, whether or not its client is still there. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(GatewayDefaults.URL)
class GatewayReplies {
    private static final String SETTLE = """
        update transfer set status = ?, gateway_answer = ?
        where order_id = ? and transfer_id = ? and status = 'PENDING'
        returning order_id, transfer_id as id, kind, amount, status, gateway_answer
        """;

    private final JdbcClient db;
    private final Orders orders;
    private final ShopEvents events;
    private final Answers answers;

    record Asked(
            String orderId,
            @Nullable String paymentId,
            @Nullable String refundId) {}

    GatewayReplies(JdbcClient db, Orders orders, ShopEvents events, Answers answers) {
        this.db = db;
        this.orders = orders;
        this.events = events;
        this.answers = answers;
    }

    @Bean
    Destination gateway() {
        return Destination.named(Transfers.GATEWAY).onReply(this::settle);
    }

    private boolean settle(Destination.Message message, Destination.Reply reply) {
        // Any other refusal says nothing of the money. The transfer stays pending, and an operator sees the message
        // fail.
        if (!reply.isSuccess() && reply.status() != HttpStatus.PAYMENT_REQUIRED.value()) {
            return false;
        }
        Asked asked = message.data(Asked.class);
        String id = Objects.requireNonNullElse(asked.paymentId(), asked.refundId());
        Status status = reply.isSuccess() ? Status.SUCCEEDED : Status.DECLINED;
        orders.lock(asked.orderId());
        db.sql(SETTLE)
                .params(status.name(), reply.redactedBody().replace('\0', '\uFFFD'), asked.orderId(), id)
                .query(Transfer.class)
                .optional()
                .ifPresent(this::announce);
        return true;
    }

    private void announce(Transfer transfer) {
        if (transfer.status() == Status.SUCCEEDED) {
            events.publish(transfer.toEvent());
        }
        answers.settle(transfer.kind().noun(), transfer.id(), Receipt.answer(transfer));
    }
}
