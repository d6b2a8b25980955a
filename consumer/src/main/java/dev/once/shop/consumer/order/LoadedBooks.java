package dev.once.shop.consumer.order;

import dev.once.shop.consumer.sql.Deltas;
import dev.once.shop.model.OrderLine;
import dev.once.shop.model.VoucherBooked;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The part of the books that a batch loaded, with the batch's decisions on top. */
public final class LoadedBooks implements Books {
    private final Map<String, Order> orders;
    private final Map<Reference, VoucherBooked> vouchers;
    private final Set<Cart> orderedCarts;
    private final Map<Long, Long> stock;

    private final Map<String, Order> changed = new LinkedHashMap<>();
    private final List<VoucherBooked> booked = new ArrayList<>();
    private final Deltas moved = new Deltas();

    /** Takes over the four collections. */
    public LoadedBooks(
            Map<String, Order> orders,
            Map<Reference, VoucherBooked> vouchers,
            Set<Cart> orderedCarts,
            Map<Long, Long> stock) {
        this.orders = orders;
        this.vouchers = vouchers;
        this.orderedCarts = orderedCarts;
        this.stock = stock;
    }

    @Override
    public @Nullable Order order(String orderId) {
        Order order = changed.get(orderId);
        return order != null ? order : asLoaded(orderId);
    }

    @Override
    public @Nullable VoucherBooked voucher(Reference reference) {
        return vouchers.get(reference);
    }

    @Override
    public boolean isOrdered(Cart cart) {
        return orderedCarts.contains(cart);
    }

    @Override
    public long stock(long productId) {
        return Math.addExact(stock.getOrDefault(productId, 0L), moved.of(productId));
    }

    public void enter(Decision decision) {
        Order order = decision.order();
        if (order == null) {
            return;
        }
        changed.put(order.id(), order);
        if (decision.stockFactor() != 0) {
            orderedCarts.add(order.cart());
            for (OrderLine line : order.lines()) {
                moved.add(line.productId(), decision.stockFactor() * line.quantity());
            }
        }
        VoucherBooked voucher = decision.voucher();
        if (voucher != null) {
            vouchers.put(Reference.of(voucher), voucher);
            booked.add(voucher);
        }
    }

    public @Nullable Order asLoaded(String orderId) {
        return orders.get(orderId);
    }

    /** New orders too. Every other change comes with one of these. */
    public Collection<Order> changedOrders() {
        return changed.values();
    }

    public List<VoucherBooked> newVouchers() {
        return booked;
    }

    public Deltas movedStock() {
        return moved;
    }
}
