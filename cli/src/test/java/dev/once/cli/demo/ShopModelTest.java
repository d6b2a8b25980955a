package dev.once.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.once.shop.model.LikeAdded;
import dev.once.shop.model.LikeRemoved;
import dev.once.shop.model.OrderCancelled;
import dev.once.shop.model.OrderLine;
import dev.once.shop.model.OrderPaid;
import dev.once.shop.model.OrderPlaced;
import dev.once.shop.model.OrderRefunded;
import dev.once.shop.model.ShopEvent;
import dev.once.shop.model.StockReceived;
import dev.once.stack.Database;
import dev.once.stack.Stack;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShopModelTest {

    private static final Database DATABASE = Stack.shared().freshDatabase();

    private static final List<ShopEvent> EVENTS = List.of(
            new StockReceived(1, 10),
            new OrderRefunded("a", "r", 300),
            new OrderPaid("a", "p", 300),
            order("a", 3),
            order("b", 6),
            order("c", 6),
            order("d", 1),
            new OrderCancelled("d"),
            new OrderPaid("never-placed", "p", 1),
            order("a", 4),
            new OrderPaid("b", "p", 600),
            new LikeAdded(7, 1),
            new LikeAdded(8, 1),
            new LikeRemoved(8, 1));

    private static final String RIGHT_TABLES = """
            create temp table stock(product_id, quantity) as values (1, 1);
            create temp table orders(order_id, user_id, cart_id, status, total) as values
                ('a', 7, 'a', 'REFUNDED', 300), ('b', 7, 'b', 'CONFIRMED', 600),
                ('c', 7, 'c', 'REJECTED', 600), ('d', 7, 'd', 'CANCELLED', 100);
            create temp table voucher(order_id, kind, reference, amount) as values
                ('a', 'payment', 'p', 300), ('a', 'refund', 'r', -300);
            create temp table product_like(user_id, product_id, deleted_at) as values (7, 1, null), (8, 1, now());
            create temp table like_count(product_id, likes) as values (1, 1), (2, 0);
            """;

    private Connection tables;

    @BeforeEach
    void fillTheTables() throws SQLException {
        tables = DATABASE.connect();
        execute(RIGHT_TABLES);
    }

    @AfterEach
    void disconnect() throws SQLException {
        tables.close();
    }

    @Test
    void theModelAgreesWithTablesWorkedOutByTheRules() throws SQLException {
        ShopModel model = fed(new ShopModel());

        assertThat(model.differences(tables)).isEmpty();
        assertThat(model.parked()).isEqualTo(3);
    }

    @Test
    void eitherOfTwoCompetingOrdersMayWin() throws SQLException {
        execute("update orders set status = case order_id when 'b' then 'REJECTED' else 'CONFIRMED' end"
                + " where order_id in ('b', 'c')");

        assertThat(fed(ShopModel.following(tables)).differences(tables)).isEmpty();
        assertThat(fed(new ShopModel()).differences(tables)).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            update stock set quantity = 11                                        | stock: 1 is 11, and the model has 1
            delete from stock                                                     | stock: 1 is missing
            update orders set status = 'PAID' where order_id = 'a'                | orders: a is
            delete from orders where order_id = 'd'                               | orders: d is missing
            update orders set status = 'CONFIRMED' where order_id = 'c'           | stock: 1 is 1, and the model has -5
            insert into voucher values ('a', 'payment', 'p', 300)                 | 300], and the model has no such row
            update product_like set deleted_at = null                             | is liked, and the model has removed
            update like_count set likes = 2 where product_id = 1                  | like_count: 1 is 2
            update orders set status = 'REJECTED' where order_id in ('b', 'd'); update stock set quantity = 7 | is rejected, though
            """)
    void theCheckFailsWhenATableIsWrong(String damage, String difference) throws SQLException {
        execute(damage);

        assertThat(fed(ShopModel.following(tables)).differences(tables)).anyMatch(found -> found.contains(difference));
    }

    @Test
    void aSampleStreamIsTheSameEachTimeAndMarksExactlyItsRepeats() {
        SampleEvents events = SampleEvents.seeded(5);
        List<SampleEvent> orders = events.orders(30_000).toList();

        assertThat(events.orders(30_000).toList()).isEqualTo(orders);
        assertThat(orders.stream().map(SampleEvent::id).distinct().count())
                .isEqualTo(orders.stream().filter(event -> !event.duplicate()).count())
                .isBetween(26_500L, 27_500L);
    }

    private static ShopModel fed(ShopModel model) {
        EVENTS.forEach(event -> model.apply(event, Instant.EPOCH));
        return model;
    }

    private static OrderPlaced order(String id, long quantity) {
        return new OrderPlaced(id, 7, id, List.of(new OrderLine(1, quantity, 100)));
    }

    private void execute(String sql) throws SQLException {
        try (var statement = tables.createStatement()) {
            statement.execute(sql);
        }
    }
}
