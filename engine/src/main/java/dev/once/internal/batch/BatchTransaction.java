package dev.once.internal.batch;

import dev.once.internal.database.Database;
import dev.once.internal.database.Trip;
import dev.once.internal.definition.ConsumerDefinition;
import dev.once.internal.envelope.Partition;
import dev.once.internal.envelope.Reading;
import dev.once.internal.envelope.RecordReader;
import dev.once.internal.ledger.Claims;
import dev.once.internal.ledger.Claims.Claim;
import dev.once.internal.parking.ParkedRow;
import dev.once.internal.parking.ParkingLookups;
import dev.once.internal.parking.ParkingLookups.Flawed;
import dev.once.internal.parking.ParkingLookups.Presence;
import dev.once.internal.parking.ParkingWrites;
import dev.once.internal.position.Checkpoint;
import dev.once.internal.position.Checkpoints;
import dev.once.internal.position.ConsumerLock;
import dev.once.internal.position.IgnoredTypes;
import dev.once.internal.position.Position;
import dev.once.internal.position.Standing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one path of every record, be it live, redriven or replayed. Safe for several threads. */
final class BatchTransaction {
    private final ConsumerDefinition consumer;
    private final RecordReader reader;
    private final Database database;
    private final Duration timeout;
    private final ConsumerLock lock;
    private final Checkpoints checkpoints;
    private final Claims ledger;
    private final ParkingLookups parking;
    private final Admission admission;
    private final Corrections corrections;
    private final KeyOrder keyOrder;
    private final Bookkeeping bookkeeping;
    // As in a replay. The data of a copy is never needed, so records are then skimmed, and the few new ones read again.
    private volatile boolean mostlyCopies;

    BatchTransaction(ConsumerDefinition consumer, RecordReader reader, Database database, Duration timeout) {
        this.consumer = consumer;
        this.reader = reader;
        this.database = database;
        this.timeout = timeout;
        lock = new ConsumerLock(database.jdbc(), consumer.name());
        checkpoints = new Checkpoints(database.jdbc(), consumer.name());
        ledger = new Claims(database.jdbc(), consumer.name());
        parking = new ParkingLookups(database.jdbc(), consumer.name());
        IgnoredTypes ignoredTypes = new IgnoredTypes(database.jdbc(), consumer.name());
        admission = new Admission(parking, ignoredTypes, reader, consumer.ordered());
        corrections = new Corrections(parking);
        keyOrder = new KeyOrder(parking, reader, consumer.ordered());
        bookkeeping = new Bookkeeping(ledger, new ParkingWrites(database.jdbc(), consumer.name()), ignoredTypes);
    }

    /** Applies a batch in one transaction. On return, each record is in the ledger, parked or ignored. */
    BatchResult apply(List<Item> items, Attempt attempt) {
        IndexOrder order = read(items, attempt);
        return Refusals.transact(consumer, database, timeout, (trip, refusals) -> {
            attempt.handled = false;
            attempt.current = -1;
            return apply(trip, items, order, attempt, refusals);
        });
    }

    private BatchResult apply(Trip trip, List<Item> items, IndexOrder order, Attempt attempt, Refusals refusals) {
        List<List<Item>> runs = Item.runs(items);
        Supplier<Standing> locked = lock(trip, runs, attempt);
        Supplier<Presence> presence = parking.presence(trip);
        List<Long> ownRows = parkedIds(items);
        if (!ownRows.isEmpty()) {
            // Their rows are read under the locks, and may take their claims back before the probe.
            trip.send();
        }
        List<Entry> entries = entries(items, parking.rows(ownRows, true));
        ledger.withdraw(staleClaims(entries));
        Map<UUID, Long> known = ledger.guess(trip, order.keys(), () -> order.arrange(unseen(items, locked.get())));
        Standing standing = locked.get();
        admission.admit(entries, standing, known);

        Presence parked =
                entries.stream().anyMatch(entry -> entry.claimed || entry.holds) ? presence.get() : Presence.NONE;
        List<Flawed> corrected = corrections.find(entries, parked.malformed());
        corrected.forEach(row -> ownRows.add(row.id()));
        if (parked.waiting() && attempt.wakes) {
            entries = keyOrder.withWaiting(entries, ownRows, true);
            attempt.dormant = entries.stream()
                    .filter(entry -> entry.index < 0)
                    .map(entry -> entry.item)
                    .toList();
        }
        keyOrder.hold(entries, parked.holding(), ownRows);

        checkpoints.advance(trip, ends(runs));
        ledger.claim(trip, claims(items, entries), order.indexes(), standing.now());
        new Folding(consumer, standing, attempt, refusals).fold(entries, timeout.dividedBy(6));
        BatchResult result = BatchResult.of(entries, corrected);
        bookkeeping.write(entries, corrected, result);
        mostlyCopies = 10L * result.duplicate() > 9L * items.size();
        return result;
    }

    /** Tells what {@link #apply} would attempt. It takes no lock, writes nothing and calls no handler. */
    BatchResult rehearse(List<Item> items, Rehearsal rehearsal) {
        List<UUID> keys = read(items, new Attempt(false, false, false)).keys();
        return database.callOnTrip(timeout, trip -> {
            Supplier<Presence> presence = parking.presence(trip);
            Map<UUID, Long> known = ledger.find(trip, keys);
            List<Long> ownRows = parkedIds(items);
            ownRows.removeIf(rehearsal.endedRows()::contains);
            List<Entry> entries = entries(items, parking.rows(ownRows, false));
            staleClaims(entries).forEach(known::remove);
            rehearsal.addClaimsTo(known, keys);
            admission.admit(entries, checkpoints.read(), known);
            ownRows.addAll(rehearsal.endedRows());
            Presence parked = presence.get();
            entries = parked.waiting() ? keyOrder.withWaiting(entries, ownRows, false) : entries;
            keyOrder.hold(entries, parked.holding(), ownRows);
            return rehearsal.finish(entries);
        });
    }

    void evictFrozenOwners() {
        database.run(() -> lock.evictFrozen(timeout));
    }

    void read(Item item) {
        item.read(reader, mostlyCopies);
    }

    /** Reads or skims the records, before any lock is taken. */
    private IndexOrder read(List<Item> items, Attempt attempt) {
        for (int i = 0; i < items.size(); i++) {
            attempt.current = i;
            read(items.get(i));
        }
        attempt.current = -1;
        return new IndexOrder(items);
    }

    /** Everything is decided under these locks, never from memory alone. */
    private Supplier<Standing> lock(Trip trip, List<List<Item>> runs, Attempt attempt) {
        Map<Partition, Item> first = new HashMap<>();
        runs.forEach(run -> first.putIfAbsent(run.get(0).record().partition(), run.get(0)));
        if (attempt.alone) {
            lock.alone(trip);
        } else {
            lock.shared(trip);
        }
        Supplier<Standing> standing = checkpoints.lock(trip, first.keySet());
        return () -> inStep(standing.get(), first, attempt);
    }

    private static Standing inStep(Standing standing, Map<Partition, Item> first, Attempt attempt) {
        if (standing.paused() && attempt.obeysPause) {
            throw Interruption.paused();
        }
        first.forEach((partition, item) -> {
            Checkpoint checkpoint = standing.checkpoints().get(partition);
            if (checkpoint == null || checkpoint.next() < item.follows()) {
                throw Interruption.outOfStep(partition);
            }
        });
        return standing;
    }

    /** Leaves out markers, and parked records that someone else has dealt with meanwhile. */
    private static List<Entry> entries(List<Item> items, Map<Long, ParkedRow> rows) {
        List<Entry> entries = new ArrayList<>(items.size());
        for (int i = 0; i < items.size(); i++) {
            Item item = items.get(i);
            ParkedRow row = item.isParked() ? rows.get(item.parkedId()) : null;
            if (!item.isMarker() && item.isParked() == (row != null)) {
                entries.add(new Entry(item, i, row));
            }
        }
        return entries;
    }

    /** The sound records that their checkpoint has not passed. Each is claimed unless the ledger is known to have it. */
    private static BitSet unseen(List<Item> items, Standing standing) {
        BitSet unseen = new BitSet(items.size());
        for (int i = 0; i < items.size(); i++) {
            Item item = items.get(i);
            unseen.set(
                    i, item.isLive() && item.reading() instanceof Reading.Valid && !standing.hasPassed(item.record()));
        }
        return unseen;
    }

    private static List<Position> ends(List<List<Item>> runs) {
        return runs.stream()
                .map(run -> run.get(run.size() - 1))
                .filter(Item::isLive)
                .map(Item::after)
                .toList();
    }

    private static @Nullable Claim[] claims(List<Item> items, List<Entry> entries) {
        @Nullable Claim[] claims = new Claim[items.size()];
        for (Entry entry : entries) {
            if (entry.claimsNow()) {
                claims[entry.index] = new Claim(entry.envelope(), entry.record());
            }
        }
        return claims;
    }

    private static List<Long> parkedIds(List<Item> items) {
        List<Long> ids = new ArrayList<>();
        items.stream().filter(Item::isParked).forEach(item -> ids.add(item.parkedId()));
        return ids;
    }

    private static List<UUID> staleClaims(List<Entry> entries) {
        List<UUID> keys = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.row != null && entry.row.claim() != null && !entry.claimed) {
                keys.add(entry.row.claim());
            }
        }
        return keys;
    }
}
