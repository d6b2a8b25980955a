package dev.once.shop.model;

/** {@code stock.received}: goods arrived. */
public record StockReceived(long productId, long quantity) implements ShopEvent {

    public StockReceived {
        Require.positive("quantity", quantity);
    }

    @Override
    public String key() {
        return Long.toString(productId);
    }
}
