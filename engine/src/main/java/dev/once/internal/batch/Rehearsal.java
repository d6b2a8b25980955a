package dev.once.internal.batch;

import dev.once.internal.batch.Entry.Fate;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** The memory of a dry run: what its earlier batches would have written. */
public final class Rehearsal {
    // About 40 MB. Past it, a later copy of a new event is counted as new again.
    private static final int MAX_CLAIMS = 400_000;

    private final Map<UUID, Long> claims = new HashMap<>();
    private final Set<Long> endedRows = new HashSet<>();

    /** The parked rows that would be gone by now. */
    public Collection<Long> endedRows() {
        return endedRows;
    }

    void addClaimsTo(Map<UUID, Long> ledger, List<UUID> keys) {
        for (UUID key : keys) {
            Long fingerprint = claims.get(key);
            if (fingerprint != null) {
                ledger.put(key, fingerprint);
            }
        }
    }

    /** Takes each event that would go to the handler as applied. */
    BatchResult finish(List<Entry> entries) {
        for (Entry entry : entries) {
            entry.fate = entry.fate == Fate.OPEN || entry.fate == Fate.DORMANT ? Fate.APPLIED : entry.fate;
            if (entry.claimsNow() && claims.size() < MAX_CLAIMS) {
                claims.put(entry.envelope().identity().key(), entry.envelope().fingerprint());
            }
        }
        BatchResult result = BatchResult.of(entries, List.of());
        endedRows.addAll(result.endedRows());
        return result;
    }
}
