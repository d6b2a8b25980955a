package dev.once.internal.batch;

import dev.once.internal.ledger.Identity;
import dev.once.internal.ledger.LedgerKey;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;
import java.util.function.IntPredicate;

/**
 * A batch's events in the order of the ledger's index. In that order the probe and the claim each cross the index once,
 * and two batches that share events wait for each other and never deadlock.
 */
final class IndexOrder {
    private final int[] indexes;
    private final List<UUID> keys;

    IndexOrder(List<Item> items) {
        // Sorting plain numbers, each the top of a key with its index below, is several times faster than sorting
        // objects.
        int indexBits = Integer.SIZE - Integer.numberOfLeadingZeros(items.size());
        long[] highs = new long[items.size()];
        long[] lows = new long[items.size()];
        long[] sorted = new long[items.size()];
        int count = 0;
        for (int i = 0; i < items.size(); i++) {
            Identity identity = items.get(i).reading().identity();
            if (identity != null) {
                highs[i] = identity.key().getMostSignificantBits();
                lows[i] = identity.key().getLeastSignificantBits();
                sorted[count++] = ((highs[i] ^ Long.MIN_VALUE) >> indexBits << indexBits) | i;
            }
        }
        Arrays.sort(sorted, 0, count);
        Keyed[] keyed = new Keyed[count];
        // New keys, which then lie in memory in the order in which they are used.
        Arrays.setAll(keyed, place -> {
            int index = (int) (sorted[place] & ((1L << indexBits) - 1));
            return new Keyed(new UUID(highs[index], lows[index]), index);
        });
        // Only keys with the same top are still out of order, so this is one pass for most batches.
        Arrays.sort(keyed, (a, b) -> LedgerKey.INDEX_ORDER.compare(a.key(), b.key()));
        indexes = Arrays.stream(keyed).mapToInt(Keyed::index).toArray();
        keys = Arrays.stream(keyed).map(Keyed::key).toList();
    }

    /** Turns a set of the items into a test of places among the {@link #keys}. */
    IntPredicate arrange(BitSet items) {
        return place -> items.get(indexes[place]);
    }

    List<UUID> keys() {
        return keys;
    }

    /** Where each of {@link #keys} stands among the items. */
    int[] indexes() {
        return indexes;
    }

    private record Keyed(UUID key, int index) {}
}
