package dev.once.internal.batch;

import dev.once.internal.batch.Entry.Fate;
import dev.once.internal.envelope.Reading;
import dev.once.internal.ledger.Claims;
import dev.once.internal.parking.ParkingLookups.Flawed;
import dev.once.internal.parking.ParkingWrites;
import dev.once.internal.parking.ParkingWrites.Verdict;
import dev.once.internal.position.IgnoredTypes;
import dev.once.internal.position.IgnoredTypes.TypeIn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Writes down what a batch has decided: what is parked, what no longer is, and what was ignored. */
final class Bookkeeping {
    private final Claims ledger;
    private final ParkingWrites parking;
    private final IgnoredTypes ignoredTypes;

    Bookkeeping(Claims ledger, ParkingWrites parking, IgnoredTypes ignoredTypes) {
        this.ledger = ledger;
        this.parking = parking;
        this.ignoredTypes = ignoredTypes;
    }

    void write(List<Entry> entries, List<Flawed> corrected, BatchResult result) {
        List<Verdict> fresh = new ArrayList<>();
        List<Verdict> inPlace = new ArrayList<>();
        List<Verdict> kept = new ArrayList<>();
        List<UUID> unparked = new ArrayList<>();
        Map<TypeIn, Long> ignored = new HashMap<>();
        for (Entry entry : entries) {
            if (entry.fate == Fate.PARKED) {
                List<Verdict> unwritten = entry.hasOldPlace() ? inPlace : fresh;
                (entry.row == null ? unwritten : kept).add(entry.verdict());
            } else if (entry.fate == Fate.APPLIED && !entry.claimsNow()) {
                unparked.add(entry.envelope().identity().key());
            } else if (entry.reading instanceof Reading.Ignored reading && reading.type() != null) {
                ignored.merge(
                        new TypeIn(entry.record().partition(), reading.type()),
                        entry.record().offset(),
                        Math::max);
            }
        }
        parking.closeAsCorrected(corrected.stream().map(Flawed::id).toList());
        parking.remove(result.endedRows());
        parking.keep(kept);
        parking.parkInPlace(inPlace);
        parking.park(fresh);
        ledger.restamp(unparked);
        ignoredTypes.note(ignored);
    }
}
