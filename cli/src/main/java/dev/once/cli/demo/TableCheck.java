package dev.once.cli.demo;

import dev.once.cli.demo.OrderModel.Order;
import dev.once.cli.demo.OrderModel.Reference;
import dev.once.cli.demo.OrderModel.Verdicts;
import dev.once.cli.demo.OrderModel.Voucher;
import dev.once.cli.demo.ShopModel.Pair;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Compares each row of the shop's tables with the model, in both directions. */
final class TableCheck {

    private static final int SHOWN = 10;
    private static final int FETCH_SIZE = 10_000;

    // A product with no row has none, so a zero and a missing row are the same.
    private static final String STOCK = "select product_id, quantity from stock where quantity <> 0";
    private static final String LIKE_COUNTS = "select product_id, likes from like_count where likes <> 0";
    private static final String LIKES = "select user_id, product_id, deleted_at is null from product_like";
    private static final String ORDERS = "select order_id, user_id, cart_id, status, total from orders";
    private static final String VOUCHERS = "select order_id, kind, reference, amount from voucher";
    private static final String REJECTED = "select order_id from orders where status = 'REJECTED'";

    private interface Column<T> {
        T of(ResultSet row) throws SQLException;
    }

    private final ShopModel model;
    private final Connection database;
    private final List<String> differences = new ArrayList<>();

    TableCheck(ShopModel model, Connection database) {
        this.model = model;
        this.database = database;
    }

    static Verdicts verdicts(Connection database) throws SQLException {
        Verdicts verdicts = new Verdicts(new HashSet<>(), new HashMap<>());
        try (Statement statement = database.createStatement()) {
            for (ResultSet rows = statement.executeQuery(REJECTED); rows.next(); ) {
                verdicts.rejected().add(rows.getString(1));
            }
            for (ResultSet rows = statement.executeQuery(VOUCHERS); rows.next(); ) {
                verdicts.bookedFor().put(new Reference(rows.getString(2), rows.getString(3)), rows.getString(1));
            }
        }
        return verdicts;
    }

    List<String> differences() throws SQLException {
        // The driver streams a result only inside a transaction.
        boolean autoCommit = database.getAutoCommit();
        database.setAutoCommit(false);
        try {
            compareCounts("stock", STOCK, model.stock);
            compareOrders();
            compareLikes();
            return differences;
        } finally {
            database.setAutoCommit(autoCommit);
        }
    }

    private void compareOrders() throws SQLException {
        compare(
                "orders",
                ORDERS,
                row -> row.getString(1),
                row -> List.of(row.getLong(2), row.getString(3), row.getString(4), row.getLong(5)),
                model.orders.byId,
                (Order order) -> List.of(
                        order.placed.userId(), order.placed.cartId(), order.status.name(), order.placed.total()));
        report("orders", model.orders.unexplainedVerdicts());
        compare(
                "voucher",
                VOUCHERS,
                row -> new Reference(row.getString(2), row.getString(3)),
                row -> new Voucher(row.getString(1), row.getLong(4)),
                model.orders.vouchers,
                voucher -> voucher);
    }

    private void compareLikes() throws SQLException {
        compare(
                "product_like",
                LIKES,
                row -> new Pair(row.getLong(1), row.getLong(2)),
                row -> row.getBoolean(3) ? "liked" : "removed",
                model.likes,
                like -> like.liked() ? "liked" : "removed");
        Map<Long, Long> counts = new HashMap<>();
        model.likes.forEach((pair, like) -> counts.merge(pair.productId(), like.liked() ? 1L : 0L, Long::sum));
        compareCounts("like_count", LIKE_COUNTS, counts);
    }

    private void compareCounts(String table, String sql, Map<Long, Long> counts) throws SQLException {
        Map<Long, Long> expected = new HashMap<>(counts);
        expected.values().removeIf(count -> count == 0);
        compare(table, sql, row -> row.getLong(1), row -> row.getLong(2), expected, count -> count);
    }

    private <K, V> void compare(
            String table,
            String sql,
            Column<K> key,
            Column<Object> value,
            Map<K, V> expected,
            Function<V, Object> asRow)
            throws SQLException {
        Map<K, V> unseen = new HashMap<>(expected);
        List<String> found = new ArrayList<>();
        try (Statement statement = database.createStatement()) {
            statement.setFetchSize(FETCH_SIZE);
            try (ResultSet rows = statement.executeQuery(sql)) {
                while (rows.next() && found.size() < SHOWN) {
                    V modelled = unseen.remove(key.of(rows));
                    Object wanted = modelled == null ? "no such row" : asRow.apply(modelled);
                    if (!wanted.equals(value.of(rows))) {
                        found.add(key.of(rows) + " is " + value.of(rows) + ", and the model has " + wanted);
                    }
                }
            }
        }
        unseen.entrySet().stream()
                .limit(SHOWN)
                .forEach(row ->
                        found.add(row.getKey() + " is missing, and the model has " + asRow.apply(row.getValue())));
        report(table, found);
    }

    private void report(String table, List<String> found) {
        found.stream().limit(SHOWN).forEach(difference -> differences.add(table + ": " + difference));
    }
}
