package dev.once.shop.consumer.order;

import dev.once.shop.model.VoucherBooked;
import org.jspecify.annotations.Nullable;

/** What {@link OrderRules} may ask about the shop. */
public interface Books {

    @Nullable
    Order order(String orderId);

    @Nullable
    VoucherBooked voucher(Reference reference);

    boolean isOrdered(Cart cart);

    long stock(long productId);
}
