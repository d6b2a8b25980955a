package dev.once.internal.ledger;

import static dev.once.internal.database.SqlArrays.longs;
import static dev.once.internal.database.SqlArrays.texts;
import static dev.once.internal.database.SqlArrays.uuids;

import dev.once.BulkInsert;
import dev.once.internal.envelope.Envelope;
import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.KeyTag;
import dev.once.internal.envelope.Partition;
import dev.once.internal.position.Checkpoints;
import java.sql.ResultSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;

/** A consumer's rows in the ledger, a batch at a time. Callers give keys in {@link LedgerKey#INDEX_ORDER}. */
public final class Claims {

    /** What a row with no fingerprint reads as. It matches any content. */
    public static final long ANY_CONTENT = 0;

    // The subquery hides the array from the planner, which would otherwise weigh each element.
    private static final String FIND = """
            select key, fingerprint from once.processed_event where key = any((select ?::uuid[])::uuid[])
            """;

    private static final String APPLIED_FROM = """
            select key, topic, topic_id, partition, record_offset from once.ledger
            where key = any((select ?::uuid[])::uuid[]) and topic is not null and status = 'applied'
            """;

    private static final String ORIGINS = """
            select once.origin_id(?, source, type, topic, topic_id, partition::integer)
            from unnest(?::text[], ?::text[], ?::text[], ?::uuid[], ?::bigint[])
                with ordinality o(source, type, topic, topic_id, partition, place)
            order by place
            """;

    private static final BulkInsert CLAIM = BulkInsert.into(
            "once.processed_event",
            "key",
            "fingerprint",
            "processed_at",
            "future_time",
            "record_offset",
            "origin",
            "event_id",
            "key_tag");

    private static final String WITHDRAW = "delete from once.processed_event where key = any(?)";

    private static final String RESTAMP = "update once.processed_event set processed_at = now() where key = any(?)";

    /** An event to claim, and the record that brought it. */
    public record Claim(Envelope envelope, KafkaRecord record) {}

    /** Where a record stands. */
    public record Spot(Partition partition, long offset) {}

    private record Origin(String source, String type, Partition partition) {
        static Origin of(Claim claim) {
            return new Origin(claim.envelope.identity().source(), claim.envelope.type(), claim.record.partition());
        }
    }

    private final JdbcTemplate jdbc;
    private final String consumer;

    public Claims(JdbcTemplate jdbc, String consumer) {
        this.jdbc = jdbc;
        this.consumer = consumer;
    }

    /** The fingerprints of those events that are in the ledger. */
    public Map<UUID, Long> find(Collection<UUID> keys) {
        Map<UUID, Long> found = new HashMap<>(2 * keys.size());
        if (!keys.isEmpty()) {
            jdbc.query(
                    FIND,
                    (ResultSet row) -> {
                        found.put(row.getObject(1, UUID.class), row.getLong(2));
                    },
                    uuids(keys));
        }
        return found;
    }

    /** For those events that are applied, the record that each was applied from. */
    public Map<UUID, Spot> appliedFrom(Collection<UUID> keys) {
        Map<UUID, Spot> spots = new HashMap<>();
        jdbc.query(
                APPLIED_FROM,
                (ResultSet row) -> {
                    spots.put(
                            row.getObject("key", UUID.class),
                            new Spot(Checkpoints.partition(row), row.getLong("record_offset")));
                },
                uuids(keys));
        return spots;
    }

    /** The unique index is the judge: if another transaction claims one of these first, the batch must run again. */
    public void claim(List<Claim> claims, Instant now) {
        if (claims.isEmpty()) {
            return;
        }
        Map<Origin, Integer> origins = origins(claims);
        try {
            CLAIM.run(jdbc, claims, (row, claim) -> {
                Envelope envelope = claim.envelope();
                row.uuid(envelope.identity().key())
                        .bigint(envelope.fingerprint())
                        .timestamptz(now)
                        .timestamptz(envelope.time().isAfter(now) ? envelope.time() : null)
                        .bigint(claim.record().offset())
                        .integer(Objects.requireNonNull(origins.get(Origin.of(claim))))
                        .text(envelope.identity().id())
                        .bytea(KeyTag.bytesOf(claim.record().key()));
            });
        } catch (DuplicateKeyException e) {
            throw new ConcurrencyFailureException("Another transaction claimed an event of this batch", e);
        }
    }

    /** Takes back the claims of parked records that no longer read as the same event. */
    public void withdraw(Collection<UUID> keys) {
        if (!keys.isEmpty()) {
            jdbc.update(WITHDRAW, uuids(keys));
        }
    }

    /** Dates parked events by the moment they were applied. */
    public void restamp(Collection<UUID> keys) {
        if (!keys.isEmpty()) {
            jdbc.update(RESTAMP, uuids(keys));
        }
    }

    // Asked each time, since ids kept in memory would outlive a restore of the database.
    private Map<Origin, Integer> origins(List<Claim> claims) {
        Map<Origin, Integer> ids = new HashMap<>();
        claims.forEach(claim -> ids.put(Origin.of(claim), 0));
        List<Origin> origins = new ArrayList<>(ids.keySet());
        jdbc.query(
                ORIGINS,
                (ResultSet row) -> {
                    ids.put(origins.get(row.getRow() - 1), row.getInt(1));
                },
                consumer,
                texts(origins, Origin::source),
                texts(origins, Origin::type),
                texts(origins, origin -> origin.partition().topic()),
                uuids(origins, origin -> origin.partition().topicId()),
                longs(origins, origin -> origin.partition().number()));
        return ids;
    }
}
