package dev.once.internal.batch;

import dev.once.internal.batch.Entry.Fate;
import dev.once.internal.envelope.KeyTag;
import dev.once.internal.envelope.Reading;
import dev.once.internal.envelope.RecordReader;
import dev.once.internal.parking.Lane;
import dev.once.internal.parking.ParkedRecord;
import dev.once.internal.parking.ParkingLookups;
import dev.once.internal.parking.Reason;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps each key's events in order: holds those behind a parked one, and brings in those that wait. */
final class KeyOrder {
    // Below this, a batch whose keys have too many waiting events leaves the rest of them to the timer.
    private static final int SMALLEST_CUT = 100;

    private final ParkingLookups parking;
    private final RecordReader reader;
    private final boolean ordered;

    KeyOrder(ParkingLookups parking, RecordReader reader, boolean ordered) {
        this.parking = parking;
        this.reader = reader;
        this.ordered = ordered;
    }

    /** The entries, and among them in order of place the waiting events of their keys. */
    List<Entry> withWaiting(List<Entry> entries, Collection<Long> ownRows, boolean inEarnest) {
        Set<KeyTag> keys = new HashSet<>();
        for (Entry entry : entries) {
            KeyTag key = entry.fate == Fate.OPEN ? KeyTag.of(entry.record().key()) : null;
            if (key != null) {
                keys.add(key);
            }
        }
        List<ParkedRecord> waiting = keys.isEmpty() ? List.of() : parking.waitingOn(keys, ownRows, inEarnest);
        if (inEarnest && entries.size() > SMALLEST_CUT && ParkingLookups.isFull(waiting)) {
            throw Cut.toFirst(entries.size() / 2);
        }
        List<Entry> all = new ArrayList<>(entries);
        for (ParkedRecord parked : waiting) {
            Item item = Item.parked(parked);
            if (item.read(reader) instanceof Reading.Valid valid && parked.row().claims(valid.envelope())) {
                Entry entry = new Entry(item, -1, parked.row());
                entry.fate = Fate.DORMANT;
                all.add(entry);
            }
        }
        all.sort(Comparator.comparingLong(entry -> entry.place));
        return all;
    }

    /**
     * Parks the entries that are held, and those that have failed.
     *
     * @param ownRows parked rows whose holds no longer count, because this batch decides them anew
     */
    void hold(List<Entry> entries, boolean anyHolding, Collection<Long> ownRows) {
        Map<Lane, Long> firstHolder =
                ordered && anyHolding ? parking.firstHolders(lanes(entries), ownRows) : new HashMap<>();
        for (Entry entry : entries) {
            String failure = entry.item.failure();
            if (!entry.takesTurn() || (firstHolder.isEmpty() && failure == null && !entry.holds)) {
                continue;
            }
            Lane lane = Lane.of(entry.record());
            if (entry.fate != Fate.PARKED && firstHolder.getOrDefault(lane, Long.MAX_VALUE) < entry.place) {
                entry.park(Reason.HELD, "an earlier record of its key is parked", true);
            } else if (entry.fate == Fate.OPEN && failure != null) {
                entry.park(Reason.FAILED, failure, ordered);
            }
            if (entry.holds && lane != null) {
                firstHolder.merge(lane, entry.place, Math::min);
            }
        }
    }

    private static Set<Lane> lanes(List<Entry> entries) {
        Set<Lane> lanes = new HashSet<>();
        for (Entry entry : entries) {
            Lane lane = entry.takesTurn() ? Lane.of(entry.record()) : null;
            if (lane != null) {
                lanes.add(lane);
            }
        }
        return lanes;
    }
}
