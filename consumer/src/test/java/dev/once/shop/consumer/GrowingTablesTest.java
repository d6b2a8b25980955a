package dev.once.shop.consumer;

import static dev.once.shop.consumer.RunningShop.APPLICATION;
import static dev.once.shop.consumer.RunningShop.JDBC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.once.BatchHandler;
import dev.once.Event;
import dev.once.shop.consumer.like.LikeHandler;
import dev.once.shop.consumer.order.OrderHandler;
import dev.once.shop.consumer.stock.StockHandler;
import dev.once.shop.model.LikeAdded;
import dev.once.shop.model.LikeRemoved;
import dev.once.shop.model.OrderLine;
import dev.once.shop.model.OrderPaid;
import dev.once.shop.model.OrderPlaced;
import dev.once.shop.model.StockReceived;
import java.time.Instant;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionTemplate;

class GrowingTablesTest {
    private static final List<String> TABLES = List.of("stock", "orders", "voucher", "product_like", "like_count");
    private static final int BATCH = 100;

    private static final String ROWS_READ = """
            select sum(pg_stat_get_xact_tuples_returned(oid)) from pg_class where relnamespace = pg_my_temp_schema()
            """;

    private long next;

    @Test
    void plansFromWhenTheTablesWereTinyReadNoMoreThanTheBatchOnceTheyAreLarge() {
        APPLICATION.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
            status.setRollbackOnly();
            JDBC.execute("set local enable_seqscan = off; set local jit = off");
            TABLES.forEach(table -> JDBC.execute("create temp table %1$s (like %1$s including all)".formatted(table)));
            everyStatement(1);
            TABLES.forEach(table -> JDBC.execute("analyze " + table));
            // Often enough for the driver to prepare each statement, and for the server to keep a plan.
            for (int i = 0; i < 12; i++) {
                everyStatement(1);
            }
            everyStatement(20_000);

            long before = JDBC.queryForObject(ROWS_READ, Long.class);
            everyStatement(BATCH);
            assertThat(JDBC.queryForObject(ROWS_READ, Long.class) - before).isBetween((long) BATCH, 20L * BATCH);
        });
    }

    private void everyStatement(int rows) {
        apply(APPLICATION.getBean(StockHandler.class), rows, n -> new StockReceived(n, 1));
        OrderHandler orders = APPLICATION.getBean(OrderHandler.class);
        apply(orders, rows, n -> new OrderPlaced("o" + n, n, "c", List.of(new OrderLine(n, 1, 1))));
        apply(orders, rows, n -> new OrderPaid("o" + n, "p" + n, 1));
        LikeHandler likes = APPLICATION.getBean(LikeHandler.class);
        apply(likes, rows, n -> new LikeAdded(n, n));
        apply(likes, rows, n -> new LikeRemoved(n, n));
        next += rows;
    }

    private <T> void apply(BatchHandler<T> handler, int rows, LongFunction<T> data) {
        List<Event<T>> events = LongStream.range(next, next + rows)
                .mapToObj(n -> new Event<>("id", "", "type", Instant.EPOCH, null, 0, 0, data.apply(n)))
                .toList();
        BatchHandler.Fold<T> fold = handler.load(events);
        events.forEach(fold::apply);
        fold.store();
    }
}
