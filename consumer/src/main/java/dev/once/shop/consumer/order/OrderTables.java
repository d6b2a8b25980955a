package dev.once.shop.consumer.order;

import dev.once.BulkInsert;
import dev.once.shop.consumer.sql.BatchUpdate;
import dev.once.shop.consumer.stock.StockTable;
import dev.once.shop.model.OrderLine;
import dev.once.shop.model.OrderPlaced;
import dev.once.shop.model.VoucherBooked;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.springframework.jdbc.core.JdbcOperations;

/** Reads and writes orders and vouchers, many at a time. */
public final class OrderTables {
    private static final String ORDERS = """
            select order_id, user_id, cart_id, lines, status, rejection, paid from orders
            where id_key(order_id) = any(array(select id_key(id) from unnest(?) as id))
            """;

    private static final String VOUCHERS = """
            select order_id, kind, reference, amount, booked_at from voucher
            where id_key(reference) = any(array(select id_key(id) from unnest(?) as id))
            """;

    // "offset 0" keeps this one index lookup a cart, whatever the statistics say.
    private static final String ORDERED_CARTS = """
            select cart.* from unnest(?, ?) as cart(user_id, cart_id), lateral (
                select from orders
                where user_id = cart.user_id and id_key(cart_id) = id_key(cart.cart_id) and rejection is null
                offset 0) as live
            """;

    private static final BulkInsert INSERT_ORDERS = BulkInsert.into(
            "orders", "order_id", "user_id", "cart_id", "lines", "total", "status", "rejection", "paid");

    private static final BatchUpdate UPDATE_ORDERS = new BatchUpdate("orders", """
            update orders set status = next.status, paid = next.paid
            from unnest((select ?), (select ?), (select ?), (select ?), (select ?))
                as next(order_id, status, paid, old_status, old_paid)
            where id_key(orders.order_id) = id_key(next.order_id)
              and orders.status = next.old_status and orders.paid = next.old_paid
            """);

    private static final BulkInsert INSERT_VOUCHERS =
            BulkInsert.into("voucher", "order_id", "kind", "reference", "amount", "booked_at");

    private final JdbcOperations jdbc;

    public OrderTables(JdbcOperations jdbc) {
        this.jdbc = jdbc;
    }

    public LoadedBooks load(Needs needs, StockTable stock) {
        return new LoadedBooks(
                orders(needs.orderIds()),
                vouchers(needs.references()),
                orderedCarts(needs.carts()),
                stock.read(needs.productIds()));
    }

    Map<String, Order> orders(Collection<String> ids) {
        Map<String, Order> found = new HashMap<>();
        jdbc.query(
                ORDERS,
                (ResultSet row) -> {
                    Order order = order(row);
                    found.put(order.id(), order);
                },
                (Object) ids.toArray(String[]::new));
        return found;
    }

    private Map<Reference, VoucherBooked> vouchers(Collection<String> references) {
        Map<Reference, VoucherBooked> found = new HashMap<>();
        if (!references.isEmpty()) {
            jdbc.query(
                    VOUCHERS,
                    (ResultSet row) -> {
                        VoucherBooked voucher = voucher(row);
                        found.put(Reference.of(voucher), voucher);
                    },
                    (Object) references.toArray(String[]::new));
        }
        return found;
    }

    private Set<Cart> orderedCarts(Collection<Cart> carts) {
        Set<Cart> found = new HashSet<>(carts.size() * 2);
        if (!carts.isEmpty()) {
            jdbc.query(
                    ORDERED_CARTS,
                    (ResultSet row) -> {
                        found.add(new Cart(row.getLong(1), row.getString(2)));
                    },
                    carts.stream().mapToLong(Cart::userId).toArray(),
                    carts.stream().map(Cart::cartId).toArray(String[]::new));
        }
        return found;
    }

    void write(LoadedBooks books) {
        List<Order> fresh = new ArrayList<>();
        List<Order> known = new ArrayList<>();
        for (Order order : books.changedOrders()) {
            (books.asLoaded(order.id()) == null ? fresh : known).add(order);
        }
        update(
                known,
                known.stream()
                        .map(order -> Objects.requireNonNull(books.asLoaded(order.id())))
                        .toList());
        INSERT_ORDERS.run(
                jdbc,
                fresh,
                (row, order) -> row.text(order.id())
                        .bigint(order.placed().userId())
                        .text(order.placed().cartId())
                        .bigints(flatten(order.lines()))
                        .bigint(order.placed().total())
                        .text(order.status().name())
                        .text(order.rejection())
                        .bigint(order.paid()));
        INSERT_VOUCHERS.run(
                jdbc,
                books.newVouchers(),
                (row, voucher) -> row.text(voucher.orderId())
                        .text(voucher.kind())
                        .text(voucher.reference())
                        .bigint(voucher.amount())
                        .timestamptz(voucher.bookedAt()));
    }

    private void update(List<Order> after, List<Order> before) {
        UPDATE_ORDERS.run(
                jdbc,
                after.size(),
                after.stream().map(Order::id).toArray(String[]::new),
                after.stream().map(order -> order.status().name()).toArray(String[]::new),
                after.stream().mapToLong(Order::paid).toArray(),
                before.stream().map(order -> order.status().name()).toArray(String[]::new),
                before.stream().mapToLong(Order::paid).toArray());
    }

    /** The value of the {@code lines} column. */
    public static long[] flatten(List<OrderLine> lines) {
        long[] flat = new long[lines.size() * 3];
        int i = 0;
        for (OrderLine line : lines) {
            flat[i++] = line.productId();
            flat[i++] = line.quantity();
            flat[i++] = line.unitPrice();
        }
        return flat;
    }

    private static Order order(ResultSet row) throws SQLException {
        Long[] flat = (Long[]) row.getArray(4).getArray();
        List<OrderLine> lines = new ArrayList<>(flat.length / 3);
        for (int i = 0; i < flat.length; i += 3) {
            lines.add(new OrderLine(flat[i], flat[i + 1], flat[i + 2]));
        }
        OrderPlaced placed = new OrderPlaced(row.getString(1), row.getLong(2), row.getString(3), lines);
        return new Order(placed, Order.Status.valueOf(row.getString(5)), row.getString(6), row.getLong(7));
    }

    private static VoucherBooked voucher(ResultSet row) throws SQLException {
        return new VoucherBooked(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getLong(4),
                row.getObject(5, OffsetDateTime.class).toInstant());
    }
}
