package dev.once.shop.producer.storefront;

import dev.once.shop.model.OrderLine;
import dev.once.shop.producer.Refusal;
import dev.once.shop.producer.order.Order;
import dev.once.shop.producer.reads.ConsumerReads;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The model of the page that shows the products and the cart. */
record ShopPage(
        long userId,
        String cartId,
        UUID key,
        List<Card> cards,
        @Nullable String orderId,
        boolean offline) {

    record Card(
            Catalogue.Item item,
            String price,
            String stock,
            boolean soldOut,
            long likes,
            boolean liked,
            long quantity) {}

    /** If the cart was ordered, the page shows that order's quantities. */
    static ShopPage of(long userId, String cartId, @Nullable Order ordered, ConsumerReads consumer) {
        Map<Long, Long> quantities = (ordered == null ? List.<OrderLine>of() : ordered.lines())
                .stream().collect(Collectors.toMap(OrderLine::productId, OrderLine::quantity, Long::sum));
        String orderId = ordered == null ? null : ordered.id();
        try {
            Set<Long> liked = consumer.liked(userId, Catalogue.ITEMS.size());
            List<Card> cards = Catalogue.ITEMS.stream()
                    .map(item -> card(item, consumer.product(item.id()), liked.contains(item.id()), quantities))
                    .toList();
            return new ShopPage(userId, cartId, UUID.randomUUID(), cards, orderId, false);
        } catch (Refusal consumerIsAway) {
            List<Card> cards = Catalogue.ITEMS.stream()
                    .map(item -> card(item, Optional.empty(), false, quantities))
                    .toList();
            return new ShopPage(userId, cartId, UUID.randomUUID(), cards, orderId, true);
        }
    }

    private static Card card(
            Catalogue.Item item, Optional<ConsumerReads.Product> product, boolean liked, Map<Long, Long> quantities) {
        return new Card(
                item,
                Catalogue.won(item.price()),
                product.map(known -> known.stock() == 0 ? "Sold out" : known.stock() + " in stock")
                        .orElse(""),
                product.filter(known -> known.stock() == 0).isPresent(),
                product.map(ConsumerReads.Product::likes).orElse(0L),
                liked,
                quantities.getOrDefault(item.id(), 0L));
    }
}
