package dev.once.internal.batch;

import dev.once.internal.database.Database;
import dev.once.internal.database.Failures;
import dev.once.internal.definition.ConsumerDefinition;
import dev.once.internal.envelope.RecordReader;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies records in order, in as few transactions as it can, and finds the event that fails. Safe for several threads. */
public final class Applier {
    private static final Logger LOG = LoggerFactory.getLogger(Applier.class);
    private static final int RACES_BEFORE_TURNS = 2;
    private static final int RACES_BEFORE_SETBACK = 5;

    /** Follows the work, on the applying thread. */
    public interface Listener {

        /** Called after each commit, with the next of the items. Waiting records that were tried apart come with none. */
        void committed(List<Item> items, BatchResult result);

        default boolean wantsMore() {
            return true;
        }
    }

    /** Hears of each commit, whoever asked for it. */
    public interface Meter {
        void committed(int size, BatchResult result, long nanos);
    }

    private final ConsumerDefinition consumer;
    private final BatchTransaction transaction;
    private final BatchSizer sizer;
    private final Turns turns = new Turns();
    private final Meter meter;

    public Applier(
            ConsumerDefinition consumer,
            RecordReader reader,
            Database database,
            int batchSize,
            Duration timeout,
            Meter meter) {
        this.consumer = consumer;
        this.transaction = new BatchTransaction(consumer, reader, database, timeout);
        this.sizer = new BatchSizer(batchSize);
        this.meter = meter;
    }

    /** How many records one transaction takes at present. */
    public int batchSize() {
        return sizer.limit();
    }

    /** Reads a record while an earlier batch commits. A deserializer is left for later, as it may wait for a registry. */
    public void readAhead(Item item) {
        if (consumer.decoder() == null) {
            transaction.read(item);
        }
    }

    public BatchResult rehearse(List<Item> items, Rehearsal rehearsal) {
        return transaction.rehearse(items, rehearsal);
    }

    /**
     * Applies items until none is left or the listener wants no more.
     *
     * @throws Setback if the surroundings fail; what the listener has not heard of is not applied
     * @throws Interruption if the consumer is paused and {@code obeysPause} is set, or a checkpoint has gone back
     */
    public void apply(List<Item> items, boolean obeysPause, Listener listener) {
        new Run(items, obeysPause, true, listener).finish();
    }

    private final class Run {
        private final List<Item> items;
        private final boolean obeysPause;
        private final boolean wakes;
        private final Listener listener;
        private int from;
        // One of the items in this range must be alone in its batch. It is halved until that one is found.
        private int suspectFrom;
        private int suspectTo;
        private int races;
        private int longest = Integer.MAX_VALUE;

        Run(List<Item> items, boolean obeysPause, boolean wakes, Listener listener) {
            this.items = items;
            this.obeysPause = obeysPause;
            this.wakes = wakes;
            this.listener = listener;
        }

        /** Returns how many of the items are committed. */
        int finish() {
            while (from < items.size() && listener.wantsMore()) {
                int size = items.size() - from;
                if (from < suspectTo) {
                    size = from < suspectFrom ? suspectFrom - from : Math.max(1, (suspectTo - from) / 2);
                }
                attempt(items.subList(from, from + Math.min(size, Math.min(longest, sizer.limit()))));
            }
            return from;
        }

        private void attempt(List<Item> batch) {
            Attempt attempt = new Attempt(obeysPause, turns.areTaken() || races >= RACES_BEFORE_TURNS, wakes);
            long began = System.nanoTime();
            BatchResult result;
            try {
                result = transaction.apply(batch, attempt);
            } catch (Cut cut) {
                if (cut.isolates) {
                    suspect(cut.at, 1);
                } else {
                    sizer.shrinkTo(cut.at);
                }
                return;
            } catch (Interruption interruption) {
                throw interruption;
            } catch (RuntimeException failure) {
                recover(batch, attempt, failure);
                return;
            }
            long nanos = System.nanoTime() - began;
            if (from >= suspectTo) {
                sizer.committed(batch.size(), nanos);
            }
            from += batch.size();
            races = 0;
            meter.committed(batch.size(), result, nanos);
            listener.committed(batch, result);
        }

        private void recover(List<Item> batch, Attempt attempt, RuntimeException failure) {
            Failures.Kind kind = Failures.of(failure, consumer.retried());
            if (kind == Failures.Kind.DEADLOCK) {
                turns.deadlocked();
            }
            if ((kind == Failures.Kind.DEADLOCK || kind == Failures.Kind.RACE) && ++races < RACES_BEFORE_SETBACK) {
                return;
            }
            if (kind == Failures.Kind.OWN && attempt.handled) {
                isolate(batch, attempt, failure);
                return;
            }
            if (kind == Failures.Kind.TIMEOUT) {
                evictFrozenOwners(failure);
            }
            int suspects = attempt.current >= 0 ? attempt.current + 1 : attempt.handled ? batch.size() : 0;
            // A live batch goes back and is narrowed by its backlogs, so that its other partitions flow meanwhile.
            if (suspects <= 1 || batch.get(0).isLive()) {
                throw new Setback(failure, batch.subList(0, suspects));
            }
            longest = Math.max(1, suspects / 4);
        }

        /** An event is charged with a failure only once it has failed alone: it may have tripped over another's mess. */
        private void isolate(List<Item> batch, Attempt attempt, RuntimeException failure) {
            if (batch.size() > 1) {
                if (from >= suspectTo) {
                    sizer.failed(batch.size());
                }
                suspect(Math.max(0, attempt.current), attempt.current < 0 ? batch.size() : 1);
            } else if (attempt.dormant.isEmpty()) {
                Item item = batch.get(0);
                LOG.warn(
                        "Consumer {} parks {}, whose handler failed: {}",
                        consumer.name(),
                        item.record(),
                        Failures.name(failure));
                item.fail(Failures.describe(failure));
            } else {
                // The event, or a waiting one of its key? They take the same turns as before, each on its own.
                Listener apart = (unused, result) -> listener.committed(List.of(), result);
                new Run(attempt.dormant, obeysPause, false, apart).finish();
                from += new Run(batch, obeysPause, false, listener).finish();
                new Run(attempt.dormant, obeysPause, false, apart).finish();
            }
        }

        private void suspect(int index, int count) {
            suspectFrom = from + index;
            suspectTo = suspectFrom + count;
        }

        private void evictFrozenOwners(RuntimeException timeout) {
            try {
                transaction.evictFrozenOwners();
            } catch (RuntimeException e) {
                timeout.addSuppressed(e);
            }
        }
    }
}
