package dev.once.shop.consumer.order;

import dev.once.shop.model.OrderEvent;
import dev.once.shop.model.OrderLine;
import dev.once.shop.model.OrderPlaced;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The parts of the books that the rules may ask about for some events. */
public record Needs(Set<String> orderIds, List<String> references, List<Cart> carts, Set<Long> products) {

    public static Needs of(List<OrderEvent> events) {
        Needs needs =
                new Needs(new HashSet<>(events.size() * 2), new ArrayList<>(), new ArrayList<>(), new HashSet<>());
        for (OrderEvent event : events) {
            needs.orderIds.add(event.orderId());
            Reference reference = Reference.in(event);
            if (reference != null) {
                needs.references.add(reference.id());
            } else if (event instanceof OrderPlaced placed) {
                needs.carts.add(Cart.of(placed));
                for (OrderLine line : placed.lines()) {
                    needs.products.add(line.productId());
                }
            }
        }
        return needs;
    }

    /** Sorted. */
    public long[] productIds() {
        return products.stream().mapToLong(Long::longValue).sorted().toArray();
    }
}
