package dev.once.internal.batch;

import dev.once.internal.batch.Entry.Fate;
import dev.once.internal.envelope.Envelope;
import dev.once.internal.envelope.Reading;
import dev.once.internal.envelope.RecordReader;
import dev.once.internal.ledger.Claims;
import dev.once.internal.ledger.Identity;
import dev.once.internal.parking.ParkingLookups;
import dev.once.internal.parking.Reason;
import dev.once.internal.position.IgnoredTypes;
import dev.once.internal.position.IgnoredTypes.TypeIn;
import dev.once.internal.position.Standing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decides which records of a batch bring a new event. It writes nothing. */
final class Admission {
    private final ParkingLookups parking;
    private final IgnoredTypes ignoredTypes;
    private final RecordReader reader;
    private final boolean ordered;

    Admission(ParkingLookups parking, IgnoredTypes ignoredTypes, RecordReader reader, boolean ordered) {
        this.parking = parking;
        this.ignoredTypes = ignoredTypes;
        this.reader = reader;
        this.ordered = ordered;
    }

    /** Settles every entry but the new events, and adds the batch's own claims to {@code ledger}. */
    void admit(List<Entry> entries, Standing standing, Map<UUID, Long> ledger) {
        settleWhatWasSeen(entries, standing, ledger);
        for (Entry entry : entries) {
            if (entry.fate == Fate.OPEN) {
                entry.reading = entry.reading instanceof Reading.Skimmed ? entry.item.read(reader) : entry.reading;
                admit(entry, standing.horizon(), ledger);
            }
        }
    }

    private void admit(Entry entry, @Nullable Instant horizon, Map<UUID, Long> ledger) {
        Identity identity = entry.reading.identity();
        Long known = identity == null || entry.claimed ? null : ledger.get(identity.key());
        if (entry.reading instanceof Reading.Ignored) {
            entry.fate = Fate.IGNORED;
        } else if (isCopy(entry, known)) {
            entry.fate = Fate.DUPLICATE;
        } else if (entry.reading instanceof Reading.Malformed malformed) {
            // If its event is in the ledger, the key's later events have nothing to wait for.
            entry.park(Reason.MALFORMED, malformed.error(), ordered && known == null);
        } else if (known != null) {
            entry.park(Reason.CONFLICT, "an earlier event has the same id, and another type or other data", false);
        } else {
            Envelope envelope = entry.envelope();
            boolean tooOld =
                    !entry.claimed && horizon != null && envelope.time().isBefore(horizon);
            entry.claimed = true;
            ledger.put(envelope.identity().key(), envelope.fingerprint());
            if (tooOld) {
                entry.park(
                        Reason.TOO_OLD,
                        "it is from before the ledger's horizon, and may have been applied and forgotten",
                        false);
            } else if (entry.reading instanceof Reading.UnknownType) {
                entry.park(Reason.UNKNOWN_TYPE, "no handler takes the type " + envelope.type(), ordered);
            }
        }
    }

    /** A record below its checkpoint has had a fate before, and keeps it even where the ledger does not show it. */
    private void settleWhatWasSeen(List<Entry> entries, Standing standing, Map<UUID, Long> ledger) {
        List<Entry> unexplained = new ArrayList<>();
        for (Entry entry : entries) {
            Identity identity = entry.reading.identity();
            if (entry.row != null || entry.reading instanceof Reading.Ignored) {
                continue;
            }
            if (isCopy(entry, identity == null ? null : ledger.get(identity.key()))) {
                entry.fate = Fate.DUPLICATE;
            } else if (standing.hasPassed(entry.record())) {
                unexplained.add(entry);
            }
        }
        parking.remembered(unexplained.stream().map(Entry::record).toList()).stream()
                .forEach(index -> unexplained.get(index).fate = Fate.DUPLICATE);
        if (standing.horizon() == null) {
            return;
        }
        Map<TypeIn, Long> lastIgnored = new HashMap<>();
        for (Entry entry : unexplained) {
            Envelope envelope = entry.reading.envelope();
            long ignoredTo = envelope == null
                    ? -1
                    : lastIgnored.computeIfAbsent(
                            new TypeIn(entry.record().partition(), envelope.type()), ignoredTypes::lastOffset);
            if (entry.record().offset() > ignoredTo) {
                entry.fate = Fate.DUPLICATE;
            }
        }
    }

    private static boolean isCopy(Entry entry, @Nullable Long known) {
        Envelope envelope = entry.reading.envelope();
        return known != null && (known == Claims.ANY_CONTENT || (envelope != null && known == envelope.fingerprint()));
    }
}
