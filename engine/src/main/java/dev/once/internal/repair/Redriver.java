package dev.once.internal.repair;

import dev.once.internal.batch.Applier;
import dev.once.internal.batch.BatchResult;
import dev.once.internal.batch.Item;
import dev.once.internal.batch.Rehearsal;
import dev.once.internal.batch.Setback;
import dev.once.internal.batch.Tally;
import dev.once.internal.database.Database;
import dev.once.internal.database.Trip;
import dev.once.internal.envelope.KeyTag;
import dev.once.internal.parking.ParkedPages;
import dev.once.internal.parking.ParkedPages.Extent;
import dev.once.internal.parking.ParkingWrites;
import dev.once.internal.parking.Reason;
import dev.once.internal.parking.Selection;
import dev.once.internal.position.Checkpoints;
import dev.once.internal.position.ConsumerLock;
import dev.once.internal.position.Trouble;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/**
 * Sends a consumer's parked records down the batch path again, or discards them. Any number may run at once, beside live
 * traffic: each batch decides under the checkpoints' locks. A {@link Setback} ends the work; what was done stays done.
 */
public final class Redriver {
    private static final Executor READERS = new SimpleAsyncTaskExecutor("once-redrive-");
    private static final int KEYS_A_RELEASE = 5_000;
    private static final long STUCK_NANOS = Duration.ofSeconds(15).toNanos();

    /**
     * What a discard did.
     *
     * @param released what became of the records that were held behind the discarded ones
     */
    public record Discarded(long discarded, Tally released) {}

    private record Stuck(long at, Trouble trouble) {}

    private final Applier applier;
    private final Database database;
    private final ParkedPages pages;
    private final ParkingWrites parking;
    private final Checkpoints checkpoints;
    private final ConsumerLock lock;
    private final AtomicInteger operatorsAtWork = new AtomicInteger();
    private volatile @Nullable Stuck stuck;

    public Redriver(String consumer, Applier applier, Database database) {
        this.applier = applier;
        this.database = database;
        this.pages = new ParkedPages(database.jdbc(), consumer);
        this.parking = new ParkingWrites(database.jdbc(), consumer);
        this.checkpoints = new Checkpoints(database.jdbc(), consumer);
        this.lock = new ConsumerLock(database.jdbc(), consumer);
    }

    /** Tries these records in their order, then those that they held. The tally covers both. */
    public Tally redrive(Selection selection, boolean execute, Progress progress) {
        operatorsAtWork.incrementAndGet();
        try {
            Extent extent = read(() -> pages.extent(selection));
            Pass pass = new Pass(false, execute ? null : new Rehearsal(), progress, extent.rows());
            pass.over(selection.and("id <= ?", extent.lastId()));
            pass.releaseFreed();
            return pass.tally();
        } finally {
            operatorsAtWork.decrementAndGet();
        }
    }

    /** Gives these records up for good, then tries those that they held. */
    public Discarded discard(Selection selection, boolean execute, Progress progress) {
        Extent extent = read(() -> pages.extent(selection));
        Rehearsal rehearsal = execute ? null : new Rehearsal();
        Pass pass = new Pass(false, rehearsal, progress, extent.rows());
        long discarded = 0;
        // From the last to the first, so that no held record loses its head, and is released, before its own turn.
        for (long before = extent.lastId() + 1; pass.wantsMore(); ) {
            long end = before;
            List<ParkedPages.Place> page = read(() -> pages.placesBefore(selection, end));
            if (page.isEmpty()) {
                break;
            }
            List<Long> ids = page.stream().map(ParkedPages.Place::id).toList();
            if (rehearsal == null) {
                discarded += database.call(() -> {
                    Trip locks = new Trip(database.jdbc());
                    lock.shared(locks);
                    checkpoints.lock(
                            locks,
                            page.stream()
                                    .map(ParkedPages.Place::partition)
                                    .distinct()
                                    .toList());
                    locks.send();
                    return parking.discard(ids);
                });
            } else {
                rehearsal.endedRows().addAll(ids);
                discarded += ids.size();
            }
            pass.advance(ids.size());
            before = ids.get(ids.size() - 1);
        }
        pass.release(Selection.ALL);
        return new Discarded(discarded, pass.tally());
    }

    /** Applies what these keys held, now that nothing is in front of it. */
    public void release(Set<KeyTag> keys, BooleanSupplier running) {
        if (!keys.isEmpty()) {
            unattended(running).release(Selection.ALL.keys(keys));
        }
    }

    /** Finishes any release that a crash cut short. */
    public void releaseAll(BooleanSupplier running) {
        // An operator's redrive keeps the order across keys too, which a release beside it would disturb.
        unattended(() -> running.getAsBoolean() && operatorsAtWork.get() == 0).release(Selection.ALL);
    }

    public void retryWaiting(BooleanSupplier running) {
        Pass pass = unattended(running);
        pass.over(Selection.ALL.reason(Reason.WAITING).and("due_at <= now()"));
    }

    /** A held or waiting record that has lately met a setback of its own. */
    public @Nullable Trouble trouble() {
        Stuck last = stuck;
        return last != null && System.nanoTime() - last.at() < STUCK_NANOS ? last.trouble() : null;
    }

    private Pass unattended(BooleanSupplier running) {
        return new Pass(true, null, (tally, done, total) -> running.getAsBoolean(), 0);
    }

    private <T> T read(Supplier<T> query) {
        try {
            return database.call(() -> {
                // A selection may name one key or thousands, and no one plan serves both.
                database.jdbc().execute("set local plan_cache_mode = force_custom_plan");
                return query.get();
            });
        } catch (RuntimeException e) {
            throw new Setback(e, List.of());
        }
    }

    /** One walk over parked records, and its counts. */
    private final class Pass implements Applier.Listener {
        private final boolean unattended;
        private final @Nullable Rehearsal rehearsal;
        private final Progress progress;
        private final long total;
        private final Set<Long> stillParked = new HashSet<>();
        private Tally tally = Tally.ZERO;
        private long done;
        private boolean freedAny;
        private boolean wanted;

        Pass(boolean unattended, @Nullable Rehearsal rehearsal, Progress progress, long total) {
            this.unattended = unattended;
            this.rehearsal = rehearsal;
            this.progress = progress;
            this.total = total;
            this.wanted = progress.step(tally, 0, total);
        }

        Tally tally() {
            return tally.withParked(stillParked.size());
        }

        void over(Selection selection) {
            List<Item> page = wanted ? page(selection, 0) : List.of();
            while (!page.isEmpty()) {
                long end = page.get(page.size() - 1).parkedId();
                // Each row is looked at again under the locks, so the next page may be read before this one commits.
                CompletableFuture<List<Item>> ahead = page.size() < ParkedPages.PAGE_ROWS
                        ? CompletableFuture.completedFuture(List.of())
                        : CompletableFuture.supplyAsync(() -> page(selection, end), READERS)
                                .exceptionally(again -> List.of());
                long after = apply(page).parkedId();
                if (!wanted) {
                    return;
                }
                page = after == end && !ahead.join().isEmpty() ? ahead.join() : page(selection, after);
            }
        }

        private List<Item> page(Selection selection, long after) {
            List<Item> items = read(() -> pages.page(selection, after)).stream()
                    .map(Item::parked)
                    .toList();
            items.forEach(applier::readAhead);
            return items;
        }

        /** Returns the last item that it has dealt with. With no one watching, it passes over one that is stuck. */
        private Item apply(List<Item> items) {
            try {
                if (rehearsal == null) {
                    applier.apply(items, unattended, this);
                } else {
                    committed(items, applier.rehearse(items, rehearsal));
                }
                return items.get(items.size() - 1);
            } catch (Setback setback) {
                if (!unattended
                        || setback.suspects().size() != 1
                        || !items.contains(setback.suspects().get(0))) {
                    throw setback;
                }
                Item item = setback.suspects().get(0);
                stuck = new Stuck(
                        System.nanoTime(),
                        Trouble.of(
                                Trouble.Kind.RETRYING,
                                "The parked record %s cannot be applied: %s. It is being retried; once parked shows it."
                                        .formatted(item.record(), setback.getMessage())));
                return item;
            }
        }

        void releaseFreed() {
            if (freedAny) {
                release(Selection.ALL);
            }
        }

        void release(Selection among) {
            Collection<Long> gone = rehearsal == null ? List.of() : rehearsal.endedRows();
            List<KeyTag> keys = wanted ? read(() -> pages.headless(among, gone)) : List.of();
            for (int from = 0; from < keys.size(); from += KEYS_A_RELEASE) {
                Selection held = Selection.ALL
                        .reason(Reason.HELD)
                        .and("holds")
                        .keys(keys.subList(from, Math.min(keys.size(), from + KEYS_A_RELEASE)));
                over(gone.isEmpty() ? held : held.except(gone));
            }
        }

        @Override
        public void committed(List<Item> items, BatchResult result) {
            tally = tally.plus(result);
            stillParked.addAll(result.keptRows());
            result.endedRows().forEach(stillParked::remove);
            freedAny |= !result.freedKeys().isEmpty();
            advance(items.size());
        }

        void advance(int rows) {
            done += rows;
            wanted = progress.step(tally(), done, Math.max(done, total));
        }

        @Override
        public boolean wantsMore() {
            return wanted;
        }
    }
}
