package dev.once.internal.outbox;

import dev.once.internal.database.Database;
import dev.once.internal.database.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcOperations;
import org.springframework.util.Assert;

/**
 * What operators see of the outbox and do to it. Each call runs in transactions of its own, on any instance. A destination
 * that is not known is an {@link IllegalArgumentException}.
 */
public final class Deliveries {
    private static final Comparator<Slice> SLICE_ORDER =
            Comparator.comparing(Slice::destination).thenComparing(Slice::status);

    private static final String NAMES = "select name from once.destination";

    /** Messages that stand in the same status for the same cause. */
    public record Group(
            String destination,
            DeliveryStatus status,
            @Nullable String error,
            long count,
            Instant oldest) {}

    /** Ledger keys that share their first half, for SQL's {@code between}. There is seldom more than one. */
    public record KeyRange(UUID lowest, UUID highest) {}

    private final Routes routes;
    private final Database database;
    private final JdbcOperations jdbc;
    private final Wakeups wakeups;

    Deliveries(Routes routes, Database database, Wakeups wakeups) {
        this.routes = routes;
        this.database = database;
        this.jdbc = database.jdbc();
        this.wakeups = wakeups;
    }

    public List<DestinationStatus> status() {
        return new Backlogs(routes, database).measure();
    }

    /** Holds on every instance and across restarts. Attempts under way end. Returns false if it was paused already. */
    public boolean pause(String destination, String reason) {
        return inTransaction(() -> locked(destination).pause(Text.excerpt(reason, 500)));
    }

    /** Returns false if it was not paused. */
    public boolean resume(String destination) {
        return inTransaction(() -> locked(destination).resume());
    }

    public Optional<Delivery> find(UUID id) {
        return find(List.of(id)).stream().findFirst();
    }

    /** Those that still have a row, in the order of sending. A topic's message has none once it is sent. */
    public List<Delivery> find(List<UUID> ids) {
        return read(Bundles.messagesWith(ids));
    }

    /** The messages of the event with this ledger key that still have a row. */
    public List<Delivery> causedBy(UUID ledgerKey) {
        return read(Bundles.messagesOf(ledgerKey));
    }

    private List<Delivery> read(Selection messages) {
        return inTransaction(() -> jdbc.query(
                "select " + Delivery.COLUMNS + messages.sql() + " order by position",
                (row, i) -> Delivery.read(row),
                messages.parameters().toArray()));
    }

    /** Leads from a message to the event that caused it, also when its row is gone. Empty if no event did. */
    public static Optional<KeyRange> ledgerKeysBehind(UUID messageId) {
        long half = MessageIds.eventHalf(messageId);
        return Optional.of(new KeyRange(new UUID(half, 0), new UUID(half, -1)))
                .filter(range -> messageId.version() == 8);
    }

    /** By destination, then status, then oldest first. {@code cursor} is that of the last one of the page before. */
    public List<Delivery> list(DeliveryFilter filter, @Nullable String cursor, int limit) {
        Slice from = cursor == null ? null : Slice.ofCursor(cursor);
        return inTransaction(() -> {
            List<Delivery> page = new ArrayList<>();
            for (Slice slice : slices(filter, shown(filter))) {
                int order = from == null ? 1 : SLICE_ORDER.compare(slice, from);
                if (order >= 0 && page.size() < limit) {
                    Selection rows = (order == 0 ? Objects.requireNonNull(from) : slice).select(filter);
                    page.addAll(jdbc.query(
                            "select " + Delivery.COLUMNS + rows.sql() + slice.order() + " limit "
                                    + (limit - page.size()),
                            (row, i) -> Delivery.read(row),
                            rows.parameters().toArray()));
                }
            }
            return page;
        });
    }

    /** Exact, so it reads every match: leave out pending and held where a backlog may be large. */
    public List<Group> groups(DeliveryFilter filter) {
        return groups(filter, shown(filter));
    }

    /** What {@link #apply} would act on. It only reads. */
    public List<Group> preview(DeliveryAction action, DeliveryFilter filter) {
        return groups(filter, action.statuses(filter));
    }

    public long count(DeliveryAction action, DeliveryFilter filter) {
        return preview(action, filter).stream().mapToLong(Group::count).sum();
    }

    public long apply(DeliveryAction action, DeliveryFilter filter) {
        return apply(action, filter, done -> true);
    }

    /**
     * Acts in steps that each commit, and returns on how many messages. Followers come before the heads of their keys, so
     * that discarding a whole queue releases none of it. A message that changes its status meanwhile is left alone.
     *
     * @param goOn is told the total after each step, and stops the work by returning false
     */
    public long apply(DeliveryAction action, DeliveryFilter filter, LongPredicate goOn) {
        Repair repair = inTransaction(() -> new Repair(jdbc, action, filter));
        long done = 0;
        for (Slice slice : inTransaction(() -> slices(filter, action.statuses(filter)))) {
            Slice rest = slice;
            while (rest != null) {
                Slice from = rest;
                Repair.Step step = inTransaction(() -> repair.step(from));
                wakeups.wake(slice.destination());
                rest = step.rest();
                done += step.changed();
                if (step.changed() > 0 && !goOn.test(done)) {
                    return done;
                }
            }
        }
        return done;
    }

    private List<Group> groups(DeliveryFilter filter, List<DeliveryStatus> statuses) {
        return inTransaction(() -> {
            List<Group> groups = new ArrayList<>();
            for (Slice slice : slices(filter, statuses)) {
                Selection rows = slice.groups(filter);
                groups.addAll(jdbc.query(
                        rows.sql(),
                        (row, i) -> new Group(
                                slice.destination(),
                                slice.status(),
                                row.getString(1),
                                row.getLong(2),
                                Objects.requireNonNull(Delivery.instant(row, 3))),
                        rows.parameters().toArray()));
            }
            return groups;
        });
    }

    private static List<DeliveryStatus> shown(DeliveryFilter filter) {
        if (filter.statuses().isEmpty()) {
            return filter.ids().isEmpty() ? DeliveryStatus.OPEN : List.of(DeliveryStatus.values());
        }
        return filter.statuses().stream().sorted().toList();
    }

    private List<Slice> slices(DeliveryFilter filter, List<DeliveryStatus> statuses) {
        return names(filter.destination()).stream()
                .flatMap(name -> statuses.stream().map(status -> new Slice(name, status)))
                .toList();
    }

    /** Includes destinations that are no longer configured, since they may have messages left. */
    private List<String> names(@Nullable String only) {
        SortedSet<String> names = new TreeSet<>(jdbc.queryForList(NAMES, String.class));
        routes.all().forEach(route -> names.add(route.name()));
        if (only == null) {
            return List.copyOf(names);
        }
        Assert.isTrue(names.contains(only), () -> "There is no destination " + only + "; there are: " + names);
        return List.of(only);
    }

    private DestinationQueue locked(String destination) {
        DestinationQueue queue = new DestinationQueue(jdbc, names(destination).get(0));
        queue.lock();
        return queue;
    }

    private <T> T inTransaction(Supplier<T> work) {
        return database.call(() -> {
            DestinationQueue.pinPlans(jdbc);
            return work.get();
        });
    }
}
