package dev.once.shop.consumer.order;

import dev.once.BulkInsert;
import dev.once.shop.consumer.sql.BatchUpdate;
import dev.once.shop.consumer.stock.StockTable;
import dev.once.shop.model.OrderLine;
import dev.once.shop.model.VoucherBooked;
import java.sql.Array;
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
import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcOperations;

/** Reads and writes orders and vouchers, many at a time. */
public final class OrderTables {
    // Past 20 lines they are read only when asked for, and not kept: 10,000 small payments could otherwise bring ten
    // million lines into memory.
    private static final String ORDERS = """
            select order_id, user_id, cart_id, case when cardinality(lines) <= 60 then lines end,
                   total, status, rejection, paid
            from orders
            where id_key(order_id) = any(array(select id_key(id) from unnest(?) as id))
            """;

    private static final String LINES = "select lines from orders where id_key(order_id) = id_key(?)";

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
                        .bigint(order.cart().userId())
                        .text(order.cart().cartId())
                        .bigints(flatten(order.lines()))
                        .bigint(order.total())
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

    private Order order(ResultSet row) throws SQLException {
        String id = row.getString(1);
        Array few = row.getArray(4);
        List<OrderLine> atHand = few == null ? null : lines(few);
        Supplier<List<OrderLine>> lines = () -> atHand != null ? atHand : readLines(id);
        Cart cart = new Cart(row.getLong(2), row.getString(3));
        Order.Status status = Order.Status.valueOf(row.getString(6));
        return new Order(id, cart, lines, row.getLong(5), status, row.getString(7), row.getLong(8));
    }

    private List<OrderLine> readLines(String orderId) {
        return Objects.requireNonNull(jdbc.queryForObject(LINES, (row, n) -> lines(row.getArray(1)), orderId));
    }

    private static List<OrderLine> lines(Array column) throws SQLException {
        Long[] flat = (Long[]) column.getArray();
        List<OrderLine> lines = new ArrayList<>(flat.length / 3);
        for (int i = 0; i < flat.length; i += 3) {
            lines.add(new OrderLine(flat[i], flat[i + 1], flat[i + 2]));
        }
        return lines;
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
