package dev.once.internal.batch;

import dev.once.internal.envelope.KeyTag;
import dev.once.internal.parking.ParkedRow;
import dev.once.internal.parking.ParkingLookups.Flawed;
import dev.once.internal.parking.Reason;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a committed batch did.
 *
 * @param applied events applied, waiting ones that were woken included
 * @param parked records that were parked for the first time
 * @param failed how many of those failed in their handler
 * @param keptRows parked rows that were tried and stay
 * @param endedRows parked rows that are gone
 * @param freedKeys keys that have lost a record that held them
 */
public record BatchResult(
        int applied,
        int duplicate,
        int ignored,
        int parked,
        long parkedBytes,
        int failed,
        List<Long> keptRows,
        List<Long> endedRows,
        Set<KeyTag> freedKeys) {

    static BatchResult of(List<Entry> entries, List<Flawed> corrected) {
        int applied = 0;
        int duplicate = 0;
        int ignored = 0;
        int parked = 0;
        long parkedBytes = 0;
        int failed = 0;
        List<Long> kept = new ArrayList<>();
        List<Long> ended = new ArrayList<>();
        Set<KeyTag> freed = new HashSet<>();
        for (Entry entry : entries) {
            ParkedRow row = entry.row;
            boolean isParked = entry.fate == Entry.Fate.PARKED;
            applied += entry.fate == Entry.Fate.APPLIED ? 1 : 0;
            duplicate += entry.fate == Entry.Fate.DUPLICATE ? 1 : 0;
            ignored += entry.fate == Entry.Fate.IGNORED ? 1 : 0;
            if (row == null) {
                parked += isParked ? 1 : 0;
                parkedBytes += isParked ? entry.record().size() : 0;
                failed += entry.isParkedAs(Reason.FAILED) ? 1 : 0;
            } else if (entry.fate != Entry.Fate.DORMANT) {
                (isParked ? kept : ended).add(row.id());
                KeyTag key = KeyTag.of(entry.record().key());
                if (key != null && row.holds() && !entry.holds) {
                    freed.add(key);
                }
            }
        }
        for (Flawed row : corrected) {
            if (row.lane() != null) {
                freed.add(row.lane().key());
            }
        }
        return new BatchResult(applied, duplicate, ignored, parked, parkedBytes, failed, kept, ended, freed);
    }
}
