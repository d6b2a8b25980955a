package dev.once.shop.consumer.stock;

import dev.once.shop.consumer.sql.BatchUpdate;
import dev.once.shop.consumer.sql.Deltas;
import java.sql.ResultSet;
import java.util.HashMap;
import java.util.Map;
import org.springframework.jdbc.core.JdbcOperations;
import org.springframework.stereotype.Component;

/** The stock of each product. A product without a row has none. */
@Component
public class StockTable {
    private static final String TAKE_TURN = "select pg_advisory_xact_lock('stock'::regclass::int, 0)";

    private static final String READ = "select product_id, quantity from stock where product_id = any(?)";

    private static final String RECEIVE = """
            insert into stock (product_id, quantity) select * from unnest(?, ?)
            on conflict (product_id) do update set quantity = stock.quantity + excluded.quantity
            """;

    private static final BatchUpdate MOVE = new BatchUpdate("stock", """
            update stock set quantity = quantity + delta
            from unnest((select ?), (select ?)) as moved(product_id, delta)
            where stock.product_id = moved.product_id and quantity + delta >= 0
            """);

    private final JdbcOperations jdbc;

    public StockTable(JdbcOperations jdbc) {
        this.jdbc = jdbc;
    }

    /**
     * Waits until no other transaction is writing stock, orders or vouchers, and keeps them out until commit. Batches
     * share their popular products and would queue on those rows anyway; with one lock they cannot deadlock.
     */
    public void takeTurn() {
        jdbc.execute(TAKE_TURN);
    }

    public Map<Long, Long> read(long[] productIds) {
        Map<Long, Long> quantities = new HashMap<>(productIds.length * 2);
        if (productIds.length > 0) {
            jdbc.query(
                    READ,
                    (ResultSet row) -> {
                        quantities.put(row.getLong(1), row.getLong(2));
                    },
                    (Object) productIds);
        }
        return quantities;
    }

    /** Takes and returns stock. Fails as a lost race where another batch took it first. */
    public void move(Deltas moved) {
        Deltas.Columns columns = moved.columns();
        MOVE.run(jdbc, columns.products().length, columns.products(), columns.deltas());
    }

    void receive(Deltas received) {
        Deltas.Columns columns = received.columns();
        jdbc.update(RECEIVE, columns.products(), columns.deltas());
    }
}
