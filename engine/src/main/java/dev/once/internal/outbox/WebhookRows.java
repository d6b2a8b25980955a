package dev.once.internal.outbox;

import dev.once.internal.database.SqlArrays;
import dev.once.internal.database.Trip;
import java.sql.ResultSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcOperations;
import org.springframework.jdbc.core.RowMapper;

/** A partner's rows: each attempt is committed as {@code sending} before it starts. */
final class WebhookRows {

    /**
     * A message that might be next.
     *
     * @param bundleSize 0 unless it is a bundle
     * @param blocked whether an earlier message of its key is set aside
     */
    record Candidate(UUID id, long position, @Nullable Long keyHash, int bytes, int bundleSize, boolean blocked) {}

    private static final String CANDIDATE = "id, position, key_hash, octet_length(data), bundle_size";
    private static final String DUE = """
            select due.* from unnest('{ready,retrying}'::once.delivery_status[]) label, lateral (
                select %s, false, status_at from once.outbox
                where destination = ? and status = label and status_at <= statement_timestamp()
                order by status_at, position limit ?) due
            order by status_at limit ?
            """.formatted(CANDIDATE);
    private static final String PENDING = """
            select %s, (select true from once.outbox
                        where key_hash = next.key_hash and destination = next.destination
                          and position < next.position and %s order by position desc limit 1)
            from once.outbox next where destination = ? and status = 'pending' and position >= ?
            order by position limit ?
            """.formatted(CANDIDATE, DestinationQueue.SET_ASIDE);
    private static final String START = """
            update once.outbox set status = 'sending', status_at = statement_timestamp(), attempts = attempts + 1
            where id = any(?) returning
            """ + StoredMessage.COLUMNS;
    // A relay that was thought dead may still turn its unknown into the answer that it got.
    private static final String RECORD = """
            update once.outbox
            set status = result.status::once.delivery_status,
                status_at = statement_timestamp() + result.delay * interval '1 ms',
                attempts = attempts - result.untried, reply_status = nullif(result.reply_status, 0),
                reply_body = result.reply_body, error = result.error
            from unnest(?::uuid[], ?::bigint[], ?::text[], ?::bigint[], ?::bigint[], ?::bigint[], ?::text[], ?::text[])
                result (id, attempt, status, delay, untried, reply_status, reply_body, error)
            where outbox.id = result.id and attempts = result.attempt
              and (outbox.status::text = 'sending'
                   or outbox.status::text = 'unknown' and result.status in ('delivered', 'failed'))
            returning true
            """;
    private static final String ABANDON = """
            update once.outbox set status = ?::once.delivery_status, status_at = statement_timestamp(), error = ?
            where destination = ? and status = 'sending' and status_at is not null and id <> all(?)
            """;
    private static final RowMapper<Candidate> AS_CANDIDATE = (row, i) -> new Candidate(
            row.getObject(1, UUID.class),
            row.getLong(2),
            row.getObject(3, Long.class),
            row.getInt(4),
            row.getInt(5),
            row.getBoolean(6));

    private final JdbcOperations jdbc;
    private final String destination;

    WebhookRows(JdbcOperations jdbc, Route.Webhook route) {
        this.jdbc = jdbc;
        this.destination = route.name();
    }

    Trip trip() {
        return new Trip(jdbc);
    }

    Supplier<List<Candidate>> due(Trip trip, int limit) {
        return trip.list(DUE, AS_CANDIDATE, destination, limit, limit);
    }

    List<Candidate> pending(Trip trip, long from, int limit) {
        return trip.list(PENDING, AS_CANDIDATE, destination, from, limit).get();
    }

    List<StoredMessage> start(List<UUID> ids) {
        if (ids.isEmpty()) {
            return List.of();
        }
        return jdbc.query(START, (row, i) -> StoredMessage.read(row), SqlArrays.uuids(ids)).stream()
                .sorted(Comparator.comparingLong(StoredMessage::position))
                .toList();
    }

    /** Tells whether any of the messages was still waiting for its result. */
    Supplier<Boolean> record(Trip trip, List<Result> results) {
        return trip.query(
                RECORD,
                ResultSet::next,
                SqlArrays.uuids(results, result -> result.message().id()),
                SqlArrays.longs(results, result -> result.message().attempt()),
                SqlArrays.texts(results, result -> result.status().label()),
                SqlArrays.longs(results, result -> result.delay().toMillis()),
                SqlArrays.longs(results, result -> result.verdict() == Verdict.UNTRIED ? 1 : 0),
                SqlArrays.longs(results, result -> Objects.requireNonNullElse(result.replyStatus(), 0)),
                SqlArrays.texts(results, Result::replyBody),
                SqlArrays.texts(results, Result::error));
    }

    /** Ends every {@code sending} but these. */
    int abandon(Collection<UUID> underWay, DeliveryStatus status, @Nullable String error) {
        return jdbc.update(ABANDON, status.label(), error, destination, SqlArrays.uuids(underWay));
    }
}
