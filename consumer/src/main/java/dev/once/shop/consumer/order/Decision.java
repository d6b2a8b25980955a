package dev.once.shop.consumer.order;

import dev.once.Outcome;
import dev.once.shop.model.OrderMessage;
import dev.once.shop.model.VoucherBooked;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one event does.
 *
 * @param order the order afterwards, or null where nothing changes
 * @param stockFactor each line's quantity times this is added to its product's stock
 * @param messages for partners, the voucher among them
 */
public record Decision(
        Outcome outcome,
        @Nullable Order order,
        int stockFactor,
        @Nullable VoucherBooked voucher,
        List<OrderMessage> messages) {

    static Decision unchanged(Outcome outcome) {
        return new Decision(outcome, null, 0, null, List.of());
    }
}
