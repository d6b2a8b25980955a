package dev.once.internal.parking;

import static dev.once.internal.database.SqlArrays.longs;

import dev.once.internal.envelope.KeyTag;
import dev.once.internal.envelope.Partition;
import dev.once.internal.position.Checkpoints;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.springframework.jdbc.core.JdbcTemplate;

/** Reads a consumer's parked records in their order, a bounded page at a time, with no lock. */
public final class ParkedPages {
    public static final int PAGE_ROWS = 5_000;
    private static final int PAGE_BYTES = 4 * 1024 * 1024;

    private static final String PAGE = "select " + ParkedRecord.COLUMNS
            + " from once.parked_event where %s and consumer = ? and id > ? order by id limit " + PAGE_ROWS;

    private static final String PLACES = "select id, topic, topic_id, partition from once.parked_event"
            + " where %s and consumer = ? and id < ? order by id desc limit " + PAGE_ROWS;

    private static final String EXTENT = """
            select count(*), coalesce(sum(size), 0), coalesce(max(id), 0),
                   coalesce(extract(epoch from now() - min(parked_at)) * 1000, 0)::bigint
            from once.parked_event where %s and consumer = ?
            """;

    private static final String HEADLESS = """
            select key_tag from (
                select distinct on (key_tag, topic) key_tag, reason from once.parked_event
                where %s and consumer = ? and holds and id not in (select unnest(?::bigint[]))
                order by key_tag, topic, id) head
            where reason = 'held'
            """;

    /** A row, and the partition whose checkpoint guards it. */
    public record Place(long id, Partition partition) {}

    /** How much a selection covers. */
    public record Extent(long rows, long bytes, long lastId, Duration oldest) {}

    private final JdbcTemplate jdbc;
    private final String consumer;

    public ParkedPages(JdbcTemplate jdbc, String consumer) {
        this.jdbc = jdbc;
        this.consumer = consumer;
    }

    public List<ParkedRecord> page(Selection selection, long afterId) {
        return jdbc.query(
                ParkedRecord.upToBytes(PAGE.formatted(selection.condition()), PAGE_BYTES),
                ParkedRecord::read,
                parameters(selection, afterId));
    }

    /** A page without its bytes, the last row first. */
    public List<Place> placesBefore(Selection selection, long beforeId) {
        return jdbc.query(
                PLACES.formatted(selection.condition()),
                (row, n) -> new Place(row.getLong("id"), Checkpoints.partition(row)),
                parameters(selection, beforeId));
    }

    public Extent extent(Selection selection) {
        return Objects.requireNonNull(jdbc.queryForObject(
                EXTENT.formatted(selection.condition()),
                (row, n) ->
                        new Extent(row.getLong(1), row.getLong(2), row.getLong(3), Duration.ofMillis(row.getLong(4))),
                parameters(selection)));
    }

    /** The keys whose held records have nothing left in front of them, if the rows in {@code except} were gone. */
    public List<KeyTag> headless(Selection among, Collection<Long> except) {
        return jdbc.query(
                HEADLESS.formatted(among.condition()),
                (row, n) -> new KeyTag(row.getBytes(1)),
                parameters(among, (Object) longs(except)));
    }

    private Object[] parameters(Selection selection, Object... more) {
        List<Object> all = new ArrayList<>(selection.parameters());
        all.add(consumer);
        all.addAll(List.of(more));
        return all.toArray();
    }
}
