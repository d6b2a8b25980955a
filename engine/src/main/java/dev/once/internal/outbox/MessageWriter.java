package dev.once.internal.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.once.BulkInsert;
import dev.once.internal.database.SqlArrays;
import java.sql.Connection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcOperations;

/** Writes messages to the table, in the current transaction. */
final class MessageWriter {
    private static final BulkInsert INSERT = BulkInsert.into(
            "once.outbox",
            "id",
            "created_at",
            "destination",
            "source",
            "type",
            "key",
            "data",
            "event",
            "key_hash",
            "trace_parent",
            "trace_state",
            "status",
            "status_at",
            "error");
    private static final String PRESENT = "select id from once.outbox where id = any(?)";
    private static final byte[] PENDING = "pending".getBytes(UTF_8);

    private final JdbcOperations jdbc;
    private final byte[] source;

    MessageWriter(JdbcOperations jdbc, String source) {
        this.jdbc = jdbc;
        this.source = source.getBytes(UTF_8);
    }

    void write(List<NewMessage> messages) {
        INSERT.run(jdbc, messages, this::write);
    }

    void writeUnlessPresent(List<NewMessage> messages) {
        if (!messages.isEmpty()) {
            Set<UUID> present =
                    new HashSet<>(jdbc.queryForList(PRESENT, UUID.class, SqlArrays.uuids(messages, NewMessage::id)));
            write(messages.stream()
                    .filter(message -> !present.contains(message.id()))
                    .toList());
        }
    }

    boolean commitsEachStatement() {
        return Boolean.TRUE.equals(jdbc.execute((ConnectionCallback<Boolean>) Connection::getAutoCommit));
    }

    // In binary COPY, text and an enum's label are their UTF-8 bytes.
    private void write(BulkInsert.Row row, NewMessage message) {
        byte[] key = message.key();
        row.uuid(message.id())
                .timestamptz(message.time())
                .text(message.destination())
                .bytea(source)
                .text(message.type())
                .bytea(key)
                .bytea(message.data())
                .uuid(message.event());
        if (key == null) {
            row.nothing();
        } else {
            row.bigint(Hashing.komihash5_0().hashBytesToLong(key));
        }
        TraceContext trace = message.trace();
        row.text(trace == null ? null : trace.parent()).text(trace == null ? null : trace.state());
        if (message.inDoubt()) {
            row.text("unknown").timestamptz(message.time()).text(DestinationQueue.RESTORED);
        } else {
            row.bytea(PENDING).nothing().nothing();
        }
    }
}
