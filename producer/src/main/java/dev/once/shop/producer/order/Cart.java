package dev.once.shop.producer.order;

import dev.once.shop.model.OrderLine;
import dev.once.shop.model.Require;
import java.util.Comparator;
import java.util.List;

/** What a user wants to order. One cart makes one order. */
public record Cart(long userId, String cartId, List<OrderLine> lines) {
    private static final Comparator<OrderLine> BY_CONTENT = Comparator.comparingLong(OrderLine::productId)
            .thenComparingLong(OrderLine::unitPrice)
            .thenComparingLong(OrderLine::quantity);

    public Cart {
        Require.id("cartId", cartId);
        lines = OrderLine.checked(lines);
    }

    /** In whichever order they stand. */
    boolean hasLines(List<OrderLine> others) {
        return lines.stream()
                .sorted(BY_CONTENT)
                .toList()
                .equals(others.stream().sorted(BY_CONTENT).toList());
    }
}
