package dev.once.internal.batch;

import dev.once.internal.ledger.Claims.Claim;
import dev.once.internal.ledger.Identity;
import dev.once.internal.ledger.LedgerKey;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * A batch's events in the order of the ledger's index. In that order the probe and the claim each cross the index once,
 * and two batches that share events wait for each other and never deadlock.
 */
final class IndexOrder {
    private record Keyed(long high, UUID key, int index) implements Comparable<Keyed> {
        @Override
        public int compareTo(Keyed other) {
            int order = Long.compareUnsigned(high, other.high);
            return order != 0 ? order : LedgerKey.INDEX_ORDER.compare(key, other.key);
        }
    }

    private final List<Keyed> sorted;
    private final int size;

    IndexOrder(List<Item> items) {
        size = items.size();
        sorted = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            Identity identity = items.get(i).reading().identity();
            if (identity != null) {
                sorted.add(new Keyed(identity.key().getMostSignificantBits(), identity.key(), i));
            }
        }
        sorted.sort(null);
    }

    List<UUID> keys() {
        return sorted.stream().map(Keyed::key).toList();
    }

    List<Claim> claims(List<Entry> entries) {
        Claim[] byIndex = new Claim[size];
        for (Entry entry : entries) {
            if (entry.claimsNow()) {
                byIndex[entry.index] = new Claim(entry.envelope(), entry.record());
            }
        }
        List<Claim> claims = new ArrayList<>(sorted.size());
        for (Keyed keyed : sorted) {
            if (byIndex[keyed.index()] != null) {
                claims.add(byIndex[keyed.index()]);
            }
        }
        return claims;
    }
}
