package dev.once.internal.position;

import dev.once.internal.envelope.Partition;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;

/** Shares each instance's troubles, so that an operator can ask any instance. */
public final class Troubles {
    private static final String CLEAR = """
            delete from once.trouble where consumer = ? and (instance = ? or seen_at < now() - interval '1 hour')
            """;

    private static final String REPORT = """
            insert into once.trouble (consumer, instance, kind, message, topic, topic_id, partition, from_offset, to_offset)
            values (?, ?, ?, ?, ?, ?, ?, ?, ?)
            """;

    private static final String OF_OTHERS = """
            select distinct kind, message, topic, topic_id, partition, from_offset, to_offset from once.trouble
            where consumer = ? and instance <> ? and seen_at > now() - interval '5 seconds'
            order by kind, message
            """;

    private final UUID instance = UUID.randomUUID();
    private final JdbcTemplate jdbc;
    private final String consumer;

    public Troubles(JdbcTemplate jdbc, String consumer) {
        this.jdbc = jdbc;
        this.consumer = consumer;
    }

    /** Replaces this instance's rows. They count for five seconds. */
    public void report(List<Trouble> troubles) {
        jdbc.update(CLEAR, consumer, instance);
        for (Trouble trouble : troubles) {
            Partition where = trouble.partition();
            jdbc.update(
                    REPORT,
                    consumer,
                    instance,
                    trouble.kind().name(),
                    trouble.message(),
                    where == null ? null : where.topic(),
                    where == null ? null : where.topicId(),
                    where == null ? null : where.number(),
                    trouble.from(),
                    trouble.to());
        }
    }

    public List<Trouble> ofOtherInstances() {
        return jdbc.query(
                OF_OTHERS,
                (row, n) -> new Trouble(
                        Trouble.Kind.valueOf(row.getString("kind")),
                        row.getString("message"),
                        row.getString("topic") == null ? null : Checkpoints.partition(row),
                        row.getLong("from_offset"),
                        row.getLong("to_offset")),
                consumer,
                instance);
    }
}
