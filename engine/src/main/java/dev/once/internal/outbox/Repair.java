package dev.once.internal.outbox;

import dev.once.internal.database.SqlArrays;
import dev.once.internal.database.Trip;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcOperations;

/** An operator's action on the messages of a filter, in steps that are short enough to lock the destination for. */
final class Repair {
    private static final int STEP = 2000;

    private static final int UNPACKED_A_STEP = 20_000;
    // The guard spares an older row of the same id, for which a bundled message gave way as it was unpacked.
    private static final String CHANGE = """
            update once.outbox set status = ?::once.delivery_status, status_at = statement_timestamp()
            where id = any(?) and status::text = ?
            """;

    /** How many messages a step changed, and what is left of its slice if there may be more. */
    record Step(int changed, @Nullable Slice rest) {}

    private record Match(UUID id, @Nullable Long keyHash, Slice rest, long row, int bundleSize) {}

    private final JdbcOperations jdbc;
    private final DeliveryAction action;
    private final DeliveryFilter filter;
    private final Instant began;
    // Falls while steps are cut short, so that no step looks through far more bundles than it takes.
    private int limit = STEP;

    Repair(JdbcOperations jdbc, DeliveryAction action, DeliveryFilter filter) {
        this.jdbc = jdbc;
        this.action = action;
        this.filter = filter;
        this.began = Objects.requireNonNull(jdbc.queryForObject("select now()", OffsetDateTime.class))
                .toInstant();
    }

    Step step(Slice slice) {
        DestinationQueue queue = new DestinationQueue(jdbc, slice.destination());
        queue.lock();
        List<Match> found = next(slice);
        List<Match> matches = inFewBundles(found);
        if (matches.isEmpty()) {
            return new Step(0, null);
        }
        queue.bundles()
                .unpack(matches.stream()
                        .filter(match -> match.bundleSize() > 0)
                        .map(Match::row)
                        .distinct()
                        .toList());
        change(slice, matches.stream().filter(match -> match.keyHash() != null).toList(), action.leadsTo());
        change(
                slice,
                matches.stream().filter(match -> match.keyHash() == null).toList(),
                action == DeliveryAction.RESEND ? DeliveryStatus.READY : action.leadsTo());
        queue.promote(new Trip(jdbc), matches.stream().map(Match::keyHash).toList());
        boolean more = found.size() == limit || matches.size() < found.size();
        limit = more ? Math.min(STEP, 2 * matches.size()) : STEP;
        return new Step(matches.size(), more ? matches.get(matches.size() - 1).rest() : null);
    }

    private static List<Match> inFewBundles(List<Match> matches) {
        int unpacked = 0;
        for (int i = 0; i < matches.size(); i++) {
            if (i == 0 || matches.get(i).row() != matches.get(i - 1).row()) {
                unpacked += matches.get(i).bundleSize();
            }
            if (unpacked > UNPACKED_A_STEP) {
                return matches.subList(0, i);
            }
        }
        return matches;
    }

    private List<Match> next(Slice slice) {
        Selection rows = slice.select(filter);
        List<Match> matches = jdbc.query(
                "select id, key_hash, status_at, position, bundle_size, " + slice.rowPosition() + rows.sql()
                        + slice.order() + " limit " + limit,
                (row, i) -> new Match(
                        row.getObject(1, UUID.class),
                        row.getObject(2, Long.class),
                        slice.after(Delivery.instant(row, 3), row.getLong(4)),
                        row.getLong(6),
                        row.getInt(5)),
                rows.parameters().toArray());
        if (takesNewcomers(slice.status())) {
            return matches;
        }
        // What this repair has resent or released may be unknown by now, and that takes a new decision.
        return matches.stream()
                .takeWhile(match -> !match.rest().afterTime().isAfter(began))
                .toList();
    }

    private boolean takesNewcomers(DeliveryStatus status) {
        return switch (status) {
            case PENDING, HELD, READY, SENDING, RETRYING -> true;
            case FAILED, UNKNOWN, DELIVERED, DISCARDED ->
                action == DeliveryAction.DISCARD && filter.statuses().isEmpty();
        };
    }

    private void change(Slice slice, List<Match> matches, DeliveryStatus status) {
        jdbc.update(
                CHANGE,
                status.label(),
                SqlArrays.uuids(matches, Match::id),
                slice.status().label());
    }
}
