package dev.once.shop.producer.order;

import dev.once.shop.model.OrderCancelled;
import dev.once.shop.model.OrderLine;
import dev.once.shop.model.OrderPlaced;
import dev.once.shop.producer.Refusal;
import dev.once.shop.producer.ShopEvents;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Places, reads and cancels orders. Changes run in the caller's transaction. */
@Component
public class Orders {
    private static final String PLACE = """
        insert into placed_order (order_id, user_id, cart_id, cart_hash, lines)
        values (?, ?, ?, sha256(convert_to(?, 'UTF8')), ?::jsonb)
        on conflict on constraint placed_order_one_a_cart do nothing
        """;

    private static final String FIND_BY_CART = """
        select order_id from placed_order where user_id = ? and cart_hash = sha256(convert_to(?, 'UTF8'))
        """;

    private static final String LOCK = "select from placed_order where order_id = ? for no key update";

    private static final String READ = "select lines, cancelled from placed_order where order_id = ?";

    private static final String TRANSFERS = """
        select order_id, transfer_id as id, kind, amount, status, gateway_answer from transfer
        where order_id = ? order by requested_at
        """;

    private static final String CANCEL = "update placed_order set cancelled = true where order_id = ?";

    private final JdbcClient db;
    private final JsonMapper json;
    private final ShopEvents events;

    Orders(JdbcClient db, JsonMapper json, ShopEvents events) {
        this.db = db;
        this.json = json;
        this.events = events;
    }

    /** Returns the id of the cart's order, which may have been placed before. */
    public String place(Cart cart) {
        String id = UUID.randomUUID().toString();
        int placed = db.sql(PLACE)
                .params(id, cart.userId(), cart.cartId(), cart.cartId(), json.writeValueAsString(cart.lines()))
                .update();
        if (placed == 1) {
            events.publish(new OrderPlaced(id, cart.userId(), cart.cartId(), cart.lines()));
            return id;
        }
        Order first = ofCart(cart.userId(), cart.cartId()).orElseThrow();
        if (!cart.hasLines(first.lines())) {
            throw first.refuse("was placed from this cart, with other lines. A new order needs a new cart");
        }
        return first.id();
    }

    /** Cancelling twice changes nothing. */
    public void cancel(String id) {
        Order order = lock(id);
        order.requireUnpaid();
        if (!order.cancelled()) {
            db.sql(CANCEL).param(id).update();
            events.publish(new OrderCancelled(id));
        }
    }

    public Optional<Order> ofCart(long userId, String cartId) {
        return db.sql(FIND_BY_CART)
                .params(userId, cartId)
                .query(String.class)
                .optional()
                .map(this::get);
    }

    public Order get(String id) {
        List<Transfer> transfers =
                db.sql(TRANSFERS).param(id).query(Transfer.class).list();
        return db.sql(READ)
                .param(id)
                .query((row, index) -> new Order(
                        id, List.of(json.readValue(row.getString(1), OrderLine[].class)), row.getBoolean(2), transfers))
                .optional()
                .orElseThrow(() -> Refusal.notFound("There is no order " + id + "."));
    }

    /** Reads in statements that start after the lock is granted, and so see what its last holder wrote. */
    Order lock(String id) {
        db.sql(LOCK).param(id).query(row -> {});
        return get(id);
    }
}
