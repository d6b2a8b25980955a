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

    private static final String CHANGE = """
            update once.outbox set status = ?::once.delivery_status, status_at = statement_timestamp() where id = any(?)
            """;

    /** How many messages a step changed, and what is left of its slice if there may be more. */
    record Step(int changed, @Nullable Slice rest) {}

    private record Match(UUID id, @Nullable Long keyHash, Slice rest) {}

    private final JdbcOperations jdbc;
    private final DeliveryAction action;
    private final DeliveryFilter filter;
    private final Instant began;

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
        List<Match> matches = next(slice);
        if (matches.isEmpty()) {
            return new Step(0, null);
        }
        queue.bundles()
                .unpack(matches.stream()
                        .map(match -> match.rest().afterPosition())
                        .toList());
        change(matches.stream().filter(match -> match.keyHash() != null).toList(), action.leadsTo());
        change(
                matches.stream().filter(match -> match.keyHash() == null).toList(),
                action == DeliveryAction.RESEND ? DeliveryStatus.READY : action.leadsTo());
        queue.promote(new Trip(jdbc), matches.stream().map(Match::keyHash).toList());
        return new Step(
                matches.size(), matches.size() == STEP ? matches.get(STEP - 1).rest() : null);
    }

    private List<Match> next(Slice slice) {
        Selection rows = slice.select(filter);
        List<Match> matches = jdbc.query(
                "select id, key_hash, status_at, position" + rows.sql() + slice.order() + " limit " + STEP,
                (row, i) -> new Match(
                        row.getObject(1, UUID.class),
                        row.getObject(2, Long.class),
                        slice.after(Delivery.instant(row, 3), row.getLong(4))),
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

    private void change(List<Match> matches, DeliveryStatus status) {
        jdbc.update(CHANGE, status.label(), SqlArrays.uuids(matches, Match::id));
    }
}
