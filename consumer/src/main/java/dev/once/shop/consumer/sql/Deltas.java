package dev.once.shop.consumer.sql;

import java.util.HashMap;
import java.util.Map;

/** What a batch adds to a counter of each product. */
public final class Deltas {
    private final Map<Long, long[]> byProduct = new HashMap<>();

    /** Two parallel arrays, sorted by product, so that batches that share products lock them in the same order. */
    @SuppressWarnings("ArrayRecordComponent") // They go straight to the driver.
    public record Columns(long[] products, long[] deltas) {}

    public void add(long productId, long delta) {
        long[] sum = byProduct.computeIfAbsent(productId, id -> new long[1]);
        sum[0] = Math.addExact(sum[0], delta);
    }

    public long of(long productId) {
        long[] sum = byProduct.get(productId);
        return sum == null ? 0 : sum[0];
    }

    public boolean isEmpty() {
        return byProduct.isEmpty();
    }

    public Columns columns() {
        long[] products =
                byProduct.keySet().stream().mapToLong(Long::longValue).sorted().toArray();
        long[] deltas = new long[products.length];
        for (int i = 0; i < products.length; i++) {
            deltas[i] = of(products[i]);
        }
        return new Columns(products, deltas);
    }
}
