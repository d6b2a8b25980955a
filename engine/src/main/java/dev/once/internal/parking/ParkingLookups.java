package dev.once.internal.parking;

import static dev.once.internal.database.SqlArrays.bytes;
import static dev.once.internal.database.SqlArrays.longs;
import static dev.once.internal.database.SqlArrays.texts;
import static dev.once.internal.database.SqlArrays.uuids;

import dev.once.internal.database.Trip;
import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.KeyTag;
import java.sql.ResultSet;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** What a batch needs to know of a consumer's parked records. Each method runs in its caller's transaction. */
public final class ParkingLookups {
    private static final int MAX_WAITING_ROWS = 10_000;
    private static final int MAX_WAITING_BYTES = 8 * 1024 * 1024;

    // Here and below, "between x and x" with an order on that column leaves one index that fits. With "= x" the
    // planner may walk the primary key, if it believes that a match will come soon.
    private static final String PRESENCE = """
            select (select true from once.parked_event where consumer = ? and holds order by key_tag limit 1),
                   (select true from once.parked_event where consumer = ? and reason between 'waiting' and 'waiting'
                    order by reason, id limit 1),
                   (select true from once.parked_event where consumer = ? and reason between 'malformed' and 'malformed'
                    order by reason, id limit 1)
            """;

    private static final String ROWS = "select " + ParkedRow.COLUMNS
            + " from once.parked_event where id = any((select ?::bigint[])::bigint[]) order by id";

    // "offset 0" keeps a lateral query as an index probe for each element, whatever the planner thinks of the table.
    private static final String REMEMBERED = """
            select place - 1 from unnest(?::uuid[], ?::bigint[], ?::bigint[]) with ordinality r(topic_id, partition, at, place)
            where exists (select from (select consumer from once.parked_event p
                          where (p.record_offset, p.partition, p.topic_id) = (r.at, r.partition, r.topic_id)
                          union all select consumer from once.closed_record c
                          where (c.record_offset, c.partition, c.topic_id) = (r.at, r.partition, r.topic_id)
                          offset 0) found where consumer = ?)
            """;

    private static final String FIRST_HOLDERS = """
            select topic, key_tag, id from unnest(?::text[], ?::bytea[]) lane(topic, key_tag), lateral (
                select id from once.parked_event p
                where consumer = ? and holds and p.key_tag between lane.key_tag and lane.key_tag and p.topic = lane.topic
                  and id not in (select unnest(?::bigint[]))
                order by key_tag, topic, id limit 1) first
            """;

    private static final String WAITING = """
            select %s from once.parked_event
            where id = any(array(select id from unnest(?::bytea[]) k(tag), lateral (
                    select id from once.parked_event
                    where consumer = ? and reason = 'waiting' and key_tag between tag and tag order by key_tag offset 0) w
                where id not in (select unnest(?::bigint[])) order by id limit %d))
""".formatted(ParkedRecord.COLUMNS, MAX_WAITING_ROWS);

    private static final String MALFORMED = """
            select id, ledger_key, topic, key_tag, holds
            from (select * from once.parked_event where ledger_key = any((select ?::uuid[])::uuid[]) offset 0) p
            where reason = 'malformed' order by id
            """;

    /** Which kinds of parked record exist at all. Usually none, and a batch then asks nothing more. */
    public record Presence(boolean holding, boolean waiting, boolean malformed) {
        public static final Presence NONE = new Presence(false, false, false);
    }

    /**
     * A malformed record whose identity is known.
     *
     * @param lane the lane that it holds, if any
     */
    public record Flawed(long id, UUID ledgerKey, @Nullable Lane lane) {}

    private final JdbcTemplate jdbc;
    private final String consumer;

    public ParkingLookups(JdbcTemplate jdbc, String consumer) {
        this.jdbc = jdbc;
        this.consumer = consumer;
    }

    public Supplier<Presence> presence(Trip trip) {
        return trip.query(
                PRESENCE,
                row -> row.next()
                        ? new Presence(row.getBoolean(1), row.getBoolean(2), row.getBoolean(3))
                        : Presence.NONE,
                consumer,
                consumer,
                consumer);
    }

    /** Those of these rows that are still open. */
    public Map<Long, ParkedRow> rows(Collection<Long> ids, boolean lock) {
        Map<Long, ParkedRow> rows = new HashMap<>();
        if (!ids.isEmpty()) {
            jdbc.query(
                    lock ? ROWS + " for update" : ROWS,
                    (ResultSet row) -> {
                        rows.put(row.getLong("id"), ParkedRow.read(row));
                    },
                    (Object) longs(ids));
        }
        return rows;
    }

    /** The indexes of those records that are parked, or were parked and have been closed. */
    public BitSet remembered(List<KafkaRecord> records) {
        BitSet remembered = new BitSet();
        if (!records.isEmpty()) {
            jdbc.query(
                    REMEMBERED,
                    (ResultSet row) -> remembered.set(row.getInt(1)),
                    uuids(records, record -> record.partition().topicId()),
                    longs(records, record -> record.partition().number()),
                    longs(records, KafkaRecord::offset),
                    consumer);
        }
        return remembered;
    }

    /** For each lane that is held, the id of the first row that holds it. */
    public Map<Lane, Long> firstHolders(Collection<Lane> lanes, Collection<Long> except) {
        Map<Lane, Long> first = new HashMap<>();
        jdbc.query(
                FIRST_HOLDERS,
                (ResultSet row) -> {
                    first.put(new Lane(row.getString(1), new KeyTag(row.getBytes(2))), row.getLong(3));
                },
                texts(lanes, Lane::topic),
                bytes(lanes, lane -> lane.key().bytes()),
                consumer,
                longs(except));
        return first;
    }

    /** The oldest waiting records of these keys, as many as fit in memory. One that is locked is left to its holder. */
    public List<ParkedRecord> waitingOn(Collection<KeyTag> keys, Collection<Long> except, boolean lock) {
        return jdbc.query(
                ParkedRecord.upToBytes(lock ? WAITING + " for update skip locked" : WAITING, MAX_WAITING_BYTES),
                ParkedRecord::read,
                bytes(keys, KeyTag::bytes),
                consumer,
                longs(except));
    }

    /** Whether {@link #waitingOn} may have left some out. */
    public static boolean isFull(List<ParkedRecord> waiting) {
        return waiting.size() >= MAX_WAITING_ROWS
                || waiting.stream().mapToLong(parked -> parked.record().size()).sum() >= MAX_WAITING_BYTES;
    }

    public List<Flawed> malformedAs(Collection<UUID> ledgerKeys) {
        return jdbc.query(
                MALFORMED,
                (row, n) -> new Flawed(
                        row.getLong(1),
                        row.getObject(2, UUID.class),
                        row.getBoolean(5) ? new Lane(row.getString(3), new KeyTag(row.getBytes(4))) : null),
                uuids(ledgerKeys));
    }
}
