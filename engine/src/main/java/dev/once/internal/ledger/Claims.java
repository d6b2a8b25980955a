package dev.once.internal.ledger;

import static dev.once.internal.database.SqlArrays.longs;
import static dev.once.internal.database.SqlArrays.texts;
import static dev.once.internal.database.SqlArrays.uuids;

import dev.once.BulkInsert;
import dev.once.internal.database.Trip;
import dev.once.internal.envelope.Envelope;
import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.KeyTag;
import dev.once.internal.envelope.Partition;
import dev.once.internal.position.Checkpoints;
import java.sql.ResultSet;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.jdbc.core.SqlParameterValue;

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

    // Up to so many rows, statements on a shared trip beat the three round trips of the origins and a COPY.
    private static final int FEW = 4;
    /** Takes consumer, source, type, topic, topic id and partition. The lookup spares a call into PL/pgSQL. */
    static final String ORIGIN_ID = """
            (select coalesce((select id from once.origin where digest = once.origin_digest(a, b, c, d, e, f)),
                             once.origin_id(a, b, c, d, e, f))
             from (values (?::text, ?::text, ?::text, ?::text, ?::uuid, ?::integer)) o (a, b, c, d, e, f))""";

    private static final String CLAIM_ONE = """
            insert into once.processed_event (key, fingerprint, future_time, record_offset, origin, event_id, key_tag)
            values (?, ?, ?, ?, %s, ?, ?)
            """.formatted(ORIGIN_ID);

    private static final String WITHDRAW = "delete from once.processed_event where key = any(?)";

    private static final String RESTAMP =
            "update once.processed_event set processed_at = now() where key = any((select ?::uuid[])::uuid[])";

    /** An event to claim, and the record that brought it. */
    public record Claim(Envelope envelope, KafkaRecord record) {
        private @Nullable Instant futureTime(Instant now) {
            return envelope.time().isAfter(now) ? envelope.time() : null;
        }
    }

    /** Where a record stands. */
    public record Spot(Partition partition, long offset) {}

    private record Origin(String source, String type, Partition partition) {
        static Origin of(Claim claim) {
            return new Origin(claim.envelope.identity().source(), claim.envelope.type(), claim.record.partition());
        }
    }

    private final JdbcTemplate jdbc;
    private final String consumer;
    private final RecentKeys recent = new RecentKeys();

    public Claims(JdbcTemplate jdbc, String consumer) {
        this.jdbc = jdbc;
        this.consumer = consumer;
    }

    /** The fingerprints of those events that are in the ledger. */
    public Map<UUID, Long> find(Trip trip, Collection<UUID> keys) {
        return find(trip, keys, keys.size());
    }

    /** The map has room for a whole batch, whose own claims its caller adds. */
    private Map<UUID, Long> find(Trip trip, Collection<UUID> keys, int batchSize) {
        ResultSetExtractor<Map<UUID, Long>> fingerprints = rows -> {
            Map<UUID, Long> found = new HashMap<>(2 * batchSize);
            while (rows.next()) {
                found.put(rows.getObject(1, UUID.class), rows.getLong(2));
            }
            return found;
        };
        return trip.query(FIND, fingerprints, uuids(keys)).get();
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

    /** Like {@link #find}, but it may miss a key that passes {@code willBeClaimed}. {@link #claim} then fails. */
    public Map<UUID, Long> guess(Trip trip, List<UUID> keys, Supplier<IntPredicate> willBeClaimed) {
        return recent.find(keys, willBeClaimed, doubtful -> find(trip, doubtful, keys.size()));
    }

    /**
     * The unique index is the judge: if one of these is in the ledger after all, the batch must run again. It sends the trip.
     *
     * @param claims in the order of their records, with null for a record that claims nothing
     * @param indexOrder their indexes, in the order of their keys
     */
    public void claim(Trip trip, @Nullable Claim[] claims, int[] indexOrder, Instant now) {
        try {
            if (indexOrder.length > FEW) {
                copy(trip, claims, indexOrder, now);
                return;
            }
            for (int index : indexOrder) {
                Claim claim = claims[index];
                if (claim != null) {
                    insert(trip, claim, now);
                }
            }
            trip.send();
        } catch (DuplicateKeyException e) {
            recent.claimFailed();
            throw new ConcurrencyFailureException("An event of this batch has been claimed already", e);
        }
    }

    private void insert(Trip trip, Claim claim, Instant now) {
        Identity identity = claim.envelope.identity();
        Partition partition = claim.record.partition();
        Instant future = claim.futureTime(now);
        trip.add(
                CLAIM_ONE,
                identity.key(),
                claim.envelope.fingerprint(),
                new SqlParameterValue(
                        Types.TIMESTAMP_WITH_TIMEZONE,
                        future == null
                                ? null
                                : future.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC)),
                claim.record.offset(),
                consumer,
                identity.source(),
                claim.envelope.type(),
                partition.topic(),
                partition.topicId(),
                partition.number(),
                identity.id(),
                new SqlParameterValue(Types.BINARY, KeyTag.bytesOf(claim.record.key())));
    }

    private void copy(Trip trip, @Nullable Claim[] claims, int[] indexOrder, Instant now) {
        Map<Origin, Integer> origins = originsOf(trip, claims);
        CLAIM.<Claim>run(
                jdbc,
                Arrays.asList(claims),
                indexOrder,
                (row, claim) -> row.uuid(claim.envelope.identity().key())
                        .bigint(claim.envelope.fingerprint())
                        .timestamptz(now)
                        .timestamptz(claim.futureTime(now))
                        .bigint(claim.record.offset())
                        .integer(Objects.requireNonNull(origins.get(Origin.of(claim))))
                        .text(claim.envelope.identity().id())
                        .bytea(KeyTag.bytesOf(claim.record.key())));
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
    private Map<Origin, Integer> originsOf(Trip trip, @Nullable Claim[] claims) {
        Set<Origin> origins = new LinkedHashSet<>();
        for (Claim claim : claims) {
            if (claim != null) {
                origins.add(Origin.of(claim));
            }
        }
        ResultSetExtractor<Map<Origin, Integer>> ids = rows -> {
            Map<Origin, Integer> found = new HashMap<>();
            for (Iterator<Origin> each = origins.iterator(); rows.next(); ) {
                found.put(each.next(), rows.getInt(1));
            }
            return found;
        };
        return trip.query(
                        ORIGINS,
                        ids,
                        consumer,
                        texts(origins, Origin::source),
                        texts(origins, Origin::type),
                        texts(origins, origin -> origin.partition().topic()),
                        uuids(origins, origin -> origin.partition().topicId()),
                        longs(origins, origin -> origin.partition().number()))
                .get();
    }
}
