package dev.once.internal.position;

import static dev.once.internal.database.SqlArrays.longs;
import static dev.once.internal.database.SqlArrays.texts;
import static dev.once.internal.database.SqlArrays.uuids;

import dev.once.internal.envelope.Partition;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;

/** How far in each partition a type was ignored. Up to there, its absence from a pruned ledger proves nothing. */
public final class IgnoredTypes {
    private static final String NOTE = """
            insert into once.ignored_type as t (consumer, topic_id, partition, type_digest, last_offset)
            select ?, topic_id, partition, sha256(convert_to(type, 'UTF8')), last_offset
            from unnest(?::uuid[], ?::bigint[], ?::text[], ?::bigint[]) n(topic_id, partition, type, last_offset)
            on conflict on constraint ignored_type_pk
            do update set last_offset = greatest(t.last_offset, excluded.last_offset)
            """;

    private static final String LAST = """
            select last_offset from once.ignored_type
            where consumer = ? and topic_id = ? and partition = ? and type_digest = sha256(convert_to(?, 'UTF8'))
            """;

    /** An event type within a partition. */
    public record TypeIn(Partition partition, String type) {}

    private final JdbcTemplate jdbc;
    private final String consumer;

    public IgnoredTypes(JdbcTemplate jdbc, String consumer) {
        this.jdbc = jdbc;
        this.consumer = consumer;
    }

    public void note(Map<TypeIn, Long> lastOffsets) {
        if (lastOffsets.isEmpty()) {
            return;
        }
        jdbc.update(
                NOTE,
                consumer,
                uuids(lastOffsets.keySet(), ignored -> ignored.partition().topicId()),
                longs(lastOffsets.keySet(), ignored -> ignored.partition().number()),
                texts(lastOffsets.keySet(), TypeIn::type),
                longs(lastOffsets.values()));
    }

    /** The last offset at which this type was ignored, or -1. */
    public long lastOffset(TypeIn ignored) {
        Partition partition = ignored.partition();
        List<Long> last = jdbc.query(
                LAST, (row, n) -> row.getLong(1), consumer, partition.topicId(), partition.number(), ignored.type());
        return last.isEmpty() ? -1 : last.get(0);
    }
}
