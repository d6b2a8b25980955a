package dev.once.internal.batch;

import dev.once.internal.database.Database;
import dev.once.internal.definition.ConsumerDefinition;
import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.Reading;
import dev.once.internal.envelope.RecordReader;
import dev.once.internal.ledger.Claims;
import dev.once.internal.parking.Reason;
import dev.once.internal.position.Standing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Gives a handler, once more, the very records that the ledger shows as applied. So a rebuilt projection agrees with the
 * ledger: it lacks what is parked or discarded, and a later redrive doubles nothing. For one thread.
 */
public final class Projector {
    private static final Standing NO_STANDING = new Standing(Instant.EPOCH, false, 0, null, Map.of());
    private static final Duration NO_HURRY = Duration.ofDays(1);

    private final ConsumerDefinition consumer;
    private final RecordReader reader;
    private final Database database;
    private final Duration timeout;
    private final Consumer<Runnable> elsewhere;
    private final Claims ledger;
    private List<Item> waiting = List.of();
    private long applied;

    /** {@code elsewhere} runs the handler's part of a transaction so that it writes to other tables than the live ones. */
    public Projector(
            ConsumerDefinition consumer,
            RecordReader reader,
            Database database,
            Duration timeout,
            Consumer<Runnable> elsewhere) {
        this.consumer = consumer;
        this.reader = reader;
        this.database = database;
        this.timeout = timeout;
        this.elsewhere = elsewhere;
        this.ledger = new Claims(database.jdbc(), consumer.name());
    }

    public long applied() {
        return applied;
    }

    public void project(List<KafkaRecord> records) {
        List<Item> items = new ArrayList<>(waiting);
        items.addAll(appliedAmong(records));
        List<Entry> entries = Refusals.transact(consumer, database, timeout, (trip, refusals) -> {
            trip.send();
            return fold(items, refusals);
        });
        applied += entries.stream()
                .filter(entry -> entry.fate == Entry.Fate.APPLIED)
                .count();
        waiting = entries.stream()
                .filter(entry -> entry.isParkedAs(Reason.WAITING))
                .map(entry -> entry.item)
                .toList();
    }

    /** Tries the events that wait for one of another key, until none of them moves. */
    public void settle() {
        for (long before = -1; before != applied && !waiting.isEmpty(); ) {
            before = applied;
            project(List.of());
        }
    }

    private List<Entry> fold(List<Item> items, Refusals refusals) {
        List<Entry> entries = new ArrayList<>();
        items.forEach(item -> entries.add(new Entry(item, entries.size(), null)));
        elsewhere.accept(() ->
                new Folding(consumer, NO_STANDING, new Attempt(false, false, true), refusals).fold(entries, NO_HURRY));
        return entries;
    }

    private List<Item> appliedAmong(List<KafkaRecord> records) {
        List<Item> items = records.stream()
                .map(Item::replayed)
                .filter(item -> item.read(reader) instanceof Reading.Valid)
                .toList();
        List<UUID> keys = new IndexOrder(items).keys();
        Map<UUID, Claims.Spot> spots = database.call(timeout, () -> ledger.appliedFrom(keys));
        return items.stream()
                .filter(item -> item.reading() instanceof Reading.Valid valid
                        && new Claims.Spot(
                                        item.record().partition(), item.record().offset())
                                .equals(spots.get(valid.envelope().identity().key())))
                .toList();
    }
}
