package dev.once.internal.batch;

import dev.once.internal.ledger.Identity;
import dev.once.internal.parking.Lane;
import dev.once.internal.parking.ParkingLookups;
import dev.once.internal.parking.ParkingLookups.Flawed;
import dev.once.internal.parking.Reason;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Lets a sound record take the place of the malformed ones that have its identity. */
final class Corrections {
    private final ParkingLookups parking;

    Corrections(ParkingLookups parking) {
        this.parking = parking;
    }

    /**
     * Returns the parked rows that this batch replaces.
     *
     * @throws Cut unless the correction is alone in its batch, so that what it frees is applied before what follows it
     */
    List<Flawed> find(List<Entry> entries, boolean anyParked) {
        List<Flawed> parked = anyParked ? parking.malformedAs(newKeys(entries)) : List.of();
        Set<UUID> flawed = new HashSet<>();
        parked.forEach(row -> flawed.add(row.ledgerKey()));
        for (Entry entry : entries) {
            Identity identity = entry.reading.identity();
            if (identity == null || entry.row != null) {
                continue;
            }
            if (entry.isParkedAs(Reason.MALFORMED)) {
                flawed.add(identity.key());
            } else if (entry.claimed && flawed.contains(identity.key())) {
                if (entries.size() > 1) {
                    throw Cut.around(entry.index);
                }
                Lane lane = Lane.of(entry.record());
                parked.stream()
                        .filter(row -> lane != null && lane.equals(row.lane()))
                        .findFirst()
                        .ifPresent(row -> entry.place = row.id());
                return parked;
            }
        }
        return List.of();
    }

    private static List<UUID> newKeys(List<Entry> entries) {
        List<UUID> keys = new ArrayList<>(entries.size());
        for (Entry entry : entries) {
            if (entry.claimed && entry.row == null) {
                keys.add(entry.envelope().identity().key());
            }
        }
        return keys;
    }
}
