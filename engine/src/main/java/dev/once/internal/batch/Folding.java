package dev.once.internal.batch;

import dev.once.BatchHandler;
import dev.once.Event;
import dev.once.Outcome;
import dev.once.internal.batch.Entry.Fate;
import dev.once.internal.cause.CauseScope;
import dev.once.internal.definition.ConsumerDefinition;
import dev.once.internal.envelope.Envelope;
import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.KeyTag;
import dev.once.internal.envelope.Reading;
import dev.once.internal.parking.ParkedRow;
import dev.once.internal.parking.Reason;
import dev.once.internal.position.Checkpoint;
import dev.once.internal.position.Standing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.springframework.util.Assert;

/** Gives one batch's new events to the handler, in order, and after each applied event the waiting ones of its key. */
final class Folding {

    private static final class Candidate {
        final Entry entry;
        final Event<Object> event;
        int calls;

        Candidate(Entry entry) {
            Envelope envelope = entry.envelope();
            this.entry = entry;
            this.event = new Event<>(
                    envelope.identity().id(),
                    envelope.identity().source(),
                    envelope.type(),
                    envelope.time(),
                    entry.record().keyText(),
                    entry.record().partition().number(),
                    entry.record().offset(),
                    ((Reading.Valid) entry.reading).data());
        }
    }

    /** A key's waiting events by place, and how many events this batch had applied when they were last tried. */
    private static final class Queue {
        final NavigableMap<Long, Candidate> byPlace = new TreeMap<>();
        long triedAt = -1;
    }

    private final ConsumerDefinition consumer;
    private final Standing standing;
    private final Attempt attempt;
    private final Refusals refusals;
    private final Map<KeyTag, Queue> waiting = new HashMap<>();
    private long applied;

    Folding(ConsumerDefinition consumer, Standing standing, Attempt attempt, Refusals refusals) {
        this.consumer = consumer;
        this.standing = standing;
        this.attempt = attempt;
        this.refusals = refusals;
    }

    /** Cuts the batch if the handler needs longer than {@code patience} for it. */
    void fold(List<Entry> entries, Duration patience) {
        List<Candidate> open = new ArrayList<>(entries.size());
        List<Event<Object>> events = new ArrayList<>(entries.size());
        for (Entry entry : entries) {
            if (entry.fate == Fate.OPEN || entry.fate == Fate.DORMANT) {
                Candidate candidate = new Candidate(entry);
                events.add(candidate.event);
                if (entry.fate == Fate.OPEN) {
                    open.add(candidate);
                } else {
                    keepWaiting(candidate);
                }
            }
        }
        if (open.isEmpty()) {
            return;
        }
        attempt.handled = true;
        BatchHandler.Fold<Object> fold = consumer.handler().load(events);
        refusals.watch(() -> applyAll(fold, open, patience));
        attempt.current = -1;
        fold.store();
    }

    private void applyAll(BatchHandler.Fold<Object> fold, List<Candidate> open, Duration patience) {
        long began = System.nanoTime();
        for (int i = 0; i < open.size(); i++) {
            Candidate next = open.get(i);
            if (i > 0 && System.nanoTime() - began > patience.toNanos()) {
                throw Cut.toFirst(next.entry.index / 2);
            }
            attempt.current = next.entry.index;
            // What an event waits for may have come by another partition, so it is also tried before its key's next.
            wake(fold, next, next.entry.place);
            apply(fold, next);
            if (next.entry.isParkedAs(Reason.WAITING)) {
                keepWaiting(next);
            } else if (next.entry.fate == Fate.APPLIED) {
                wake(fold, next, Long.MAX_VALUE);
            }
        }
    }

    private void keepWaiting(Candidate candidate) {
        KeyTag key = KeyTag.of(candidate.entry.record().key());
        if (key != null) {
            waiting.computeIfAbsent(key, unused -> new Queue()).byPlace.put(candidate.entry.place, candidate);
        }
    }

    /** Tries a key's waiting events up to a place: oldest first, and from the oldest again after each that is applied. */
    private void wake(BatchHandler.Fold<Object> fold, Candidate sameKey, long before) {
        Queue queue = waiting.isEmpty()
                ? null
                : waiting.get(KeyTag.of(sameKey.entry.record().key()));
        if (queue == null || queue.triedAt == applied) {
            return;
        }
        NavigableMap<Long, Candidate> ofKey = queue.byPlace.headMap(before, false);
        for (var next = ofKey.firstEntry(); next != null; ) {
            Entry entry = next.getValue().entry;
            apply(fold, next.getValue());
            if (entry.fate != Fate.DORMANT && !entry.isParkedAs(Reason.WAITING)) {
                ofKey.remove(next.getKey());
            }
            next = entry.fate == Fate.APPLIED ? ofKey.firstEntry() : ofKey.higherEntry(next.getKey());
        }
        queue.triedAt = queue.byPlace.ceilingKey(before) == null ? applied : -1;
    }

    private void apply(BatchHandler.Fold<Object> fold, Candidate candidate) {
        Entry entry = candidate.entry;
        Outcome outcome = call(fold, candidate);
        if (outcome instanceof Outcome.Conflict conflict) {
            entry.park(Reason.CONFLICT, String.valueOf(conflict.why()), false);
        } else if (!(outcome instanceof Outcome.Waiting waits)) {
            entry.fate = Fate.APPLIED;
            applied++;
        } else if (entry.fate != Fate.DORMANT) {
            entry.park(Reason.WAITING, String.valueOf(waits.why()), false);
        }
    }

    private Outcome call(BatchHandler.Fold<Object> fold, Candidate candidate) {
        KafkaRecord record = candidate.entry.record();
        Checkpoint checkpoint = standing.checkpoints().get(record.partition());
        ParkedRow row = candidate.entry.row;
        boolean followsRestore =
                (row != null && row.inDoubt()) || (checkpoint != null && record.offset() < checkpoint.restoredTo());
        EventCause cause = new EventCause(
                candidate.entry, followsRestore, consumer.projectedTables().isEmpty());
        return refusals.call(record, candidate.calls++, () -> {
            Outcome outcome = CauseScope.within(cause, () -> fold.apply(candidate.event));
            Assert.state(outcome != null, "The handler answered null");
            Assert.state(
                    outcome instanceof Outcome.Applied || !cause.hasSent(),
                    "The handler sent a message for an event that it did not apply");
            return outcome;
        });
    }
}
