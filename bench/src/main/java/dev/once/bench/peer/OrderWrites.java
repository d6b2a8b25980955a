package dev.once.bench.peer;

import dev.once.Outcome;
import dev.once.shop.consumer.order.Decision;
import dev.once.shop.consumer.order.LoadedBooks;
import dev.once.shop.consumer.order.Needs;
import dev.once.shop.consumer.order.Order;
import dev.once.shop.consumer.order.OrderRules;
import dev.once.shop.consumer.order.OrderTables;
import dev.once.shop.consumer.sql.Deltas;
import dev.once.shop.consumer.stock.StockTable;
import dev.once.shop.model.OrderEvent;
import dev.once.shop.model.OrderMessage;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Orders by the shop's own reads and rules. Stock is written last and in order, so that threads overlap as far as they
 * can. It relies on an order's events being in order on one partition, and so needs no other lock.
 */
public final class OrderWrites implements Writes {
    private static final String INSERT_ORDER = """
            insert into orders (order_id, user_id, cart_id, lines, total, status, rejection, paid)
            values (?, ?, ?, ?, ?, ?, ?, ?)
            """;
    private static final String UPDATE_ORDER =
            "update orders set status = ?, paid = ? where id_key(order_id) = id_key(?)";
    private static final String INSERT_VOUCHER =
            "insert into voucher (order_id, kind, reference, amount, booked_at) values (?, ?, ?, ?, ?)";
    private static final String MOVE_STOCK = "update stock set quantity = quantity + ? where product_id = ?";

    private final PeerOutbox outbox;

    public OrderWrites(List<String> destinations) {
        this.outbox = new PeerOutbox(destinations);
    }

    @Override
    public void apply(JdbcTemplate jdbc, List<PeerEvent> events) {
        if (events.isEmpty()) {
            return;
        }
        Needs needs =
                Needs.of(events.stream().map(event -> (OrderEvent) event.data()).toList());
        LoadedBooks books = new OrderTables(jdbc).load(needs, new StockTable(jdbc));
        List<OrderMessage> messages = new ArrayList<>();
        for (PeerEvent event : events) {
            Decision decision = OrderRules.decide((OrderEvent) event.data(), event.time(), books);
            if (!decision.outcome().equals(Outcome.APPLIED)) {
                throw new IllegalStateException("A peer cannot park: " + decision.outcome());
            }
            books.enter(decision);
            messages.addAll(decision.messages());
        }
        writeOrders(jdbc, books);
        outbox.write(jdbc, messages);
        Deltas.Columns moved = books.movedStock().columns();
        Batches.run(
                jdbc,
                MOVE_STOCK,
                IntStream.range(0, moved.products().length).boxed().toList(),
                (update, i) -> {
                    update.setLong(1, moved.deltas()[i]);
                    update.setLong(2, moved.products()[i]);
                });
    }

    private static void writeOrders(JdbcTemplate jdbc, LoadedBooks books) {
        Map<Boolean, List<Order>> isNew = books.changedOrders().stream()
                .collect(Collectors.partitioningBy(order -> books.asLoaded(order.id()) == null));
        Batches.run(jdbc, INSERT_ORDER, isNew.getOrDefault(true, List.of()), (insert, order) -> {
            insert.setString(1, order.id());
            insert.setLong(2, order.cart().userId());
            insert.setString(3, order.cart().cartId());
            insert.setObject(4, OrderTables.flatten(order.lines()));
            insert.setLong(5, order.total());
            insert.setString(6, order.status().name());
            insert.setString(7, order.rejection());
            insert.setLong(8, order.paid());
        });
        Batches.run(jdbc, UPDATE_ORDER, isNew.getOrDefault(false, List.of()), (update, order) -> {
            update.setString(1, order.status().name());
            update.setLong(2, order.paid());
            update.setString(3, order.id());
        });
        Batches.run(jdbc, INSERT_VOUCHER, books.newVouchers(), (insert, voucher) -> {
            insert.setString(1, voucher.orderId());
            insert.setString(2, voucher.kind());
            insert.setString(3, voucher.reference());
            insert.setLong(4, voucher.amount());
            insert.setTimestamp(5, Timestamp.from(voucher.bookedAt()));
        });
    }
}
