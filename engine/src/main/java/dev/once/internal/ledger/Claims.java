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
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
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

    private static final String RESTAMP =
            "update once.processed_event set processed_at = now() where key = any((select ?::uuid[])::uuid[])";

    /** An event to claim, and the record that brought it. */
    public record Claim(Envelope envelope, KafkaRecord record) {}

    /** Where a record stands. */
    public record Spot(Partition partition, long offset) {}

    private record Origin(String source, String type, Partition partition) {
        static Origin of(Claim claim) {
            return new Origin(claim.envelope.identity().source(), claim.envelope.type(), claim.record.partition());
        }
    }

    /** Gathered in the order of the records, since in the order of the keys each step through a claim misses the cache. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Row(
            long high,
            long low,
            long fingerprint,
            @Nullable Instant futureTime,
            long offset,
            int origin,
            byte[] id,
            byte @Nullable [] keyTag) {

        static Row of(Claim claim, int origin, Instant now) {
            Envelope envelope = claim.envelope();
            UUID key = envelope.identity().key();
            return new Row(
                    key.getMostSignificantBits(),
                    key.getLeastSignificantBits(),
                    envelope.fingerprint(),
                    envelope.time().isAfter(now) ? envelope.time() : null,
                    claim.record().offset(),
                    origin,
                    envelope.identity().id().getBytes(StandardCharsets.UTF_8),
                    KeyTag.bytesOf(claim.record().key()));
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

    /** Like {@link #find}, but it may miss a key that passes {@code willBeClaimed}. {@link #claim} then fails. */
    public Map<UUID, Long> guess(List<UUID> keys, IntPredicate willBeClaimed) {
        return recent.find(keys, willBeClaimed, this::find);
    }

    /**
     * The unique index is the judge: if one of these is in the ledger after all, the batch must run again.
     *
     * @param claims in the order of their records, with null for a record that claims nothing
     * @param indexOrder their indexes, in the order of their keys
     */
    public void claim(@Nullable Claim[] claims, int[] indexOrder, Instant now) {
        Map<Origin, Integer> origins = new LinkedHashMap<>();
        @Nullable Row[] rows = new Row[claims.length];
        for (int i = 0; i < claims.length; i++) {
            Claim claim = claims[i];
            if (claim != null) {
                rows[i] = Row.of(claim, origins.computeIfAbsent(Origin.of(claim), origin -> origins.size()), now);
            }
        }
        List<Row> sorted = Arrays.stream(indexOrder)
                .mapToObj(i -> rows[i])
                .filter(Objects::nonNull)
                .toList();
        List<Integer> originIds = origins.isEmpty() ? List.of() : idsOf(origins.keySet());
        try {
            CLAIM.run(
                    jdbc,
                    sorted,
                    (columns, row) -> columns.uuid(new UUID(row.high, row.low))
                            .bigint(row.fingerprint)
                            .timestamptz(now)
                            .timestamptz(row.futureTime)
                            .bigint(row.offset)
                            .integer(originIds.get(row.origin))
                            .bytea(row.id)
                            .bytea(row.keyTag));
        } catch (DuplicateKeyException e) {
            recent.claimFailed();
            throw new ConcurrencyFailureException("An event of this batch has been claimed already", e);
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
    private List<Integer> idsOf(Collection<Origin> origins) {
        return jdbc.query(
                ORIGINS,
                (row, n) -> row.getInt(1),
                consumer,
                texts(origins, Origin::source),
                texts(origins, Origin::type),
                texts(origins, origin -> origin.partition().topic()),
                uuids(origins, origin -> origin.partition().topicId()),
                longs(origins, origin -> origin.partition().number()));
    }
}
