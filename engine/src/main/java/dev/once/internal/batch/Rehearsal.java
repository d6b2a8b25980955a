package dev.once.internal.batch;

import dev.once.internal.batch.Entry.Fate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The memory of a dry run: what its earlier batches would have written. */
public final class Rehearsal {
    // About 40 MB. Past it, a later copy of a new event is counted as new again.
    private static final int MAX_CLAIMS = 400_000;

    private final Map<UUID, Long> claims = new HashMap<>();
    private final List<Long> endedRows = new ArrayList<>();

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
            entry.fate = entry.fate == Fate.OPEN ? Fate.APPLIED : entry.fate;
            if (entry.claimsNow() && claims.size() < MAX_CLAIMS) {
                claims.put(entry.envelope().identity().key(), entry.envelope().fingerprint());
            }
        }
        BatchResult result = BatchResult.of(entries, List.of());
        endedRows.addAll(result.endedRows());
        return result;
    }
}
