package dev.once.shop.producer.storefront;

import dev.once.shop.model.OrderLine;
import java.util.List;
import java.util.Locale;

/** What the storefront sells. Prices are in won, and come from here and never from a form. */
final class Catalogue {
    static final List<Item> ITEMS = List.of(
            new Item(1, "Stoneware mug", "Glazed by hand, 350 ml", 18_000),
            new Item(2, "Gooseneck kettle", "Matte steel, 0.9 l", 64_000),
            new Item(3, "House blend beans", "Medium roast, 500 g", 21_000),
            new Item(4, "Glass dripper set", "Cone and carafe, 600 ml", 39_000),
            new Item(5, "Hand grinder", "Walnut, with steel burrs", 87_000),
            new Item(6, "Canvas tote", "Heavy cotton, undyed", 15_000));

    record Item(long id, String name, String note, long price) {}

    private Catalogue() {}

    /** One quantity for each item, in order. */
    static List<OrderLine> lines(List<Integer> quantities) {
        return ITEMS.stream()
                .filter(item -> quantities.get((int) item.id() - 1) > 0)
                .map(item -> new OrderLine(item.id(), quantities.get((int) item.id() - 1), item.price()))
                .toList();
    }

    /** An order from the API may have any product. */
    static String nameOf(long productId) {
        return ITEMS.stream()
                .filter(item -> item.id() == productId)
                .map(Item::name)
                .findFirst()
                .orElse("Product " + productId);
    }

    static String won(long amount) {
        return String.format(Locale.ROOT, "₩%,d", amount);
    }
}
