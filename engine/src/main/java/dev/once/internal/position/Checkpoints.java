package dev.once.internal.position;

import static dev.once.internal.database.SqlArrays.longs;
import static dev.once.internal.database.SqlArrays.texts;
import static dev.once.internal.database.SqlArrays.uuids;

import dev.once.internal.database.Trip;
import dev.once.internal.envelope.Partition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.ResultSetExtractor;

/** A consumer's own row and its checkpoints. Each method runs in its caller's transaction. */
public final class Checkpoints {
    private static final String STANDING = """
            select now(), coalesce(c.paused, false) as paused, c.resumes, c.horizon, k.topic, k.topic_id, k.partition,
                   k.floor_offset, k.next_offset, k.leader_epoch, k.restored_to, k.truncated_to, k.skip_offset
            from (values (?)) n(name)
            left join once.consumer c using (name)
            left join (%s) k on true
            """;

    private static final String READ = STANDING.formatted("select * from once.checkpoint where consumer = ?");

    // Sorted, so that two transactions that share partitions take their locks in the same order.
    private static final String LOCK = STANDING.formatted("""
            select * from once.checkpoint
            where consumer = ? and (topic_id, partition) in (select * from unnest(?::uuid[], ?::bigint[]))
            order by topic_id, partition for update
            """);

    private static final String ADVANCE = """
            update once.checkpoint k set next_offset = n.next_offset, leader_epoch = nullif(n.epoch, -1), updated_at = now()
            from unnest(?::uuid[], ?::bigint[], ?::bigint[], ?::bigint[]) n(topic_id, partition, next_offset, epoch)
            where k.consumer = ? and k.topic_id = n.topic_id and k.partition = n.partition
              and k.next_offset < n.next_offset
            """;

    private static final String CREATE = """
            insert into once.checkpoint (consumer, topic, topic_id, partition, floor_offset, next_offset)
            select ?, topic, topic_id, partition, start, start
            from unnest(?::text[], ?::uuid[], ?::bigint[], ?::bigint[]) n(topic, topic_id, partition, start)
            order by topic_id, partition
            on conflict do nothing
            """;

    private static final String REGISTER = "insert into once.consumer (name) values (?) on conflict do nothing";

    private static final String PAUSE = """
            insert into once.consumer as c (name, paused, resumes) values (?, ?, ?)
            on conflict (name) do update set paused = excluded.paused, resumes = c.resumes + excluded.resumes
            """;

    private static final String CHANGE = """
            update once.checkpoint set %s from (values (?::bigint)) n(at)
            where consumer = ? and topic_id = ? and partition = ? and %s
            """;
    private static final String MARK_RESTORED =
            CHANGE.formatted("restored_to = at", "greatest(next_offset, restored_to) < at");
    private static final String MARK_TRUNCATED =
            CHANGE.formatted("truncated_to = least(truncated_to, at)", "at < next_offset");
    private static final String MARK_SKIP = CHANGE.formatted("skip_offset = at", "true");
    private static final String ACCEPT_DELETION = CHANGE.formatted(
            "floor_offset = at, next_offset = at, leader_epoch = null", "next_offset < at and truncated_to is null");
    private static final String ACCEPT_TRUNCATION = CHANGE.formatted(
            "floor_offset = least(floor_offset, at), next_offset = at, leader_epoch = null, truncated_to = null,"
                    + " skip_offset = null, restored_to = least(restored_to, at)",
            "truncated_to = at");

    private final JdbcTemplate jdbc;
    private final String consumer;

    public Checkpoints(JdbcTemplate jdbc, String consumer) {
        this.jdbc = jdbc;
        this.consumer = consumer;
    }

    /** All checkpoints, with no lock. */
    public Standing read() {
        return Objects.requireNonNull(
                jdbc.query(READ, (ResultSetExtractor<Standing>) Checkpoints::standing, consumer, consumer));
    }

    /** Locks these partitions' checkpoints. One that does not exist is left out of the result. */
    public Supplier<Standing> lock(Trip trip, Collection<Partition> partitions) {
        return trip.query(
                LOCK,
                Checkpoints::standing,
                consumer,
                consumer,
                uuids(partitions, Partition::topicId),
                longs(partitions, Partition::number));
    }

    /** Moves checkpoints forward, never back. */
    public void advance(Trip trip, Collection<Position> positions) {
        trip.add(
                ADVANCE,
                uuids(positions, position -> position.partition().topicId()),
                longs(positions, position -> position.partition().number()),
                longs(positions, Position::offset),
                longs(positions, position -> Objects.requireNonNullElse(position.leaderEpoch(), -1)),
                consumer);
    }

    /** Makes the checkpoints that are missing, each with its floor where it starts. */
    public void create(Collection<Position> starts) {
        jdbc.update(REGISTER, consumer);
        jdbc.update(
                CREATE,
                consumer,
                texts(starts, start -> start.partition().topic()),
                uuids(starts, start -> start.partition().topicId()),
                longs(starts, start -> start.partition().number()),
                longs(starts, Position::offset));
    }

    public void setPaused(boolean paused) {
        jdbc.update(PAUSE, consumer, paused, paused ? 0 : 1);
    }

    /** Returns whether this is news. */
    boolean markRestored(Partition partition, long readTo) {
        return change(MARK_RESTORED, partition, readTo);
    }

    public void markTruncated(Partition partition, long end) {
        change(MARK_TRUNCATED, partition, end);
    }

    public void markSkip(Partition partition, long offset) {
        change(MARK_SKIP, partition, offset);
    }

    /** Goes on from the far side of a gap. */
    public void acceptGap(Partition partition, long from, long to) {
        change(to < from ? ACCEPT_TRUNCATION : ACCEPT_DELETION, partition, to);
    }

    private boolean change(String statement, Partition partition, long offset) {
        return jdbc.update(statement, offset, consumer, partition.topicId(), partition.number()) > 0;
    }

    private static Standing standing(ResultSet rows) throws SQLException {
        rows.next();
        Instant now = rows.getObject("now", OffsetDateTime.class).toInstant();
        OffsetDateTime horizon = rows.getObject("horizon", OffsetDateTime.class);
        Map<Partition, Checkpoint> checkpoints = new HashMap<>();
        Standing standing = new Standing(
                now,
                rows.getBoolean("paused"),
                rows.getLong("resumes"),
                horizon == null ? null : horizon.toInstant(),
                checkpoints);
        for (boolean more = rows.getString("topic") != null; more; more = rows.next()) {
            Partition partition = partition(rows);
            checkpoints.put(
                    partition,
                    new Checkpoint(
                            partition,
                            rows.getLong("floor_offset"),
                            rows.getLong("next_offset"),
                            rows.getObject("leader_epoch", Integer.class),
                            rows.getLong("restored_to"),
                            rows.getObject("truncated_to", Long.class),
                            rows.getObject("skip_offset", Long.class)));
        }
        return standing;
    }

    /** Reads the columns {@code topic}, {@code topic_id} and {@code partition}, which several tables share. */
    public static Partition partition(ResultSet row) throws SQLException {
        return new Partition(row.getString("topic"), row.getObject("topic_id", UUID.class), row.getInt("partition"));
    }
}
