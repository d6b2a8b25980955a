package dev.once.internal.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.once.BulkInsert;
import dev.once.BulkInsert.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcOperations;

/** Writes messages to the table, in the current transaction. */
final class MessageWriter {
    // A row that has the id already is the same message, as when a handler commits a transaction of its own each time
    // that it runs.
    private static final String INSERT = """
            insert into once.outbox (id, created_at, destination, source, type, key, key_hash, data, event,
                                     trace_parent, trace_state, status, status_at, error)
            values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?::once.delivery_status, ?, ?)
            on conflict (id) do nothing
            """;
    private static final BulkInsert BUNDLE = BulkInsert.into(
            "once.outbox",
            "id",
            "created_at",
            "destination",
            "source",
            "status",
            "type",
            "data",
            "bundle_size",
            "bundle_bytes",
            "bundle_ids",
            "bundle_times",
            "bundle_types",
            "bundle_keys",
            "bundle_key_hashes",
            "bundle_data",
            "bundle_events",
            "bundle_trace_parents",
            "bundle_trace_states");

    private final JdbcOperations jdbc;
    private final String source;

    MessageWriter(JdbcOperations jdbc, String source) {
        this.jdbc = jdbc;
        this.source = source;
    }

    void write(List<NewMessage> messages) {
        List<List<NewMessage>> rows = Bundles.pack(messages);
        for (int from = 0, to = 1; from < rows.size(); to++) {
            boolean bundles = rows.get(from).size() > 1;
            if (to == rows.size() || (rows.get(to).size() > 1) != bundles) {
                List<List<NewMessage>> alike = rows.subList(from, to);
                if (bundles) {
                    BUNDLE.run(jdbc, alike, this::bundle);
                } else {
                    writeEach(alike.stream().map(row -> row.get(0)).toList());
                }
                from = to;
            }
        }
    }

    /** Bundles nothing, so that the primary key turns down a message that is written again. */
    void writeEach(List<NewMessage> messages) {
        if (!messages.isEmpty()) {
            jdbc.batchUpdate(INSERT, messages, messages.size(), this::bind);
        }
    }

    boolean commitsEachStatement() {
        return Boolean.TRUE.equals(jdbc.execute((ConnectionCallback<Boolean>) Connection::getAutoCommit));
    }

    private void bind(PreparedStatement insert, NewMessage message) throws SQLException {
        OffsetDateTime time = message.time().truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
        insert.setObject(1, message.id());
        insert.setObject(2, time);
        insert.setString(3, message.destination());
        insert.setString(4, source);
        insert.setString(5, message.type());
        insert.setBytes(6, message.key());
        insert.setObject(7, keyHash(message), Types.BIGINT);
        insert.setString(8, new String(message.data(), UTF_8));
        insert.setObject(9, message.event(), Types.OTHER);
        insert.setString(10, message.traceParent());
        insert.setString(11, message.traceState());
        insert.setString(12, message.inDoubt() ? "unknown" : "pending");
        insert.setObject(13, message.inDoubt() ? time : null, Types.TIMESTAMP_WITH_TIMEZONE);
        insert.setString(14, message.inDoubt() ? DestinationQueue.RESTORED : null);
    }

    // In binary COPY, text and an enum's label are their UTF-8 bytes.
    private void bundle(Row row, List<NewMessage> messages) {
        NewMessage first = messages.get(0);
        row.uuid(MessageIds.random(first.time()))
                .timestamptz(first.time())
                .text(first.destination())
                .text(source)
                .text("pending")
                .text("")
                .text("")
                .integer(messages.size())
                .integer(messages.stream().mapToInt(NewMessage::bytes).sum())
                .array(Oid.UUID, messages, (ids, message) -> ids.uuid(message.id()))
                .array(Oid.TIMESTAMPTZ, messages, (times, message) -> times.timestamptz(message.time()))
                .array(Oid.TEXT, messages, (types, message) -> types.text(message.type()));
        optional(row, Oid.BYTEA, messages, NewMessage::key, Row::bytea);
        optional(row, Oid.INT8, messages, MessageWriter::keyHash, Row::bigint);
        row.array(Oid.TEXT, messages, (data, message) -> data.bytea(message.data()));
        optional(row, Oid.UUID, messages, NewMessage::event, Row::uuid);
        optional(row, Oid.TEXT, messages, NewMessage::traceParent, Row::text);
        optional(row, Oid.TEXT, messages, NewMessage::traceState, Row::text);
    }

    private static <T> void optional(
            Row row,
            int type,
            List<NewMessage> messages,
            Function<NewMessage, @Nullable T> part,
            BiConsumer<Row, T> writer) {
        if (messages.stream().allMatch(message -> part.apply(message) == null)) {
            row.nothing();
            return;
        }
        row.array(type, messages, (array, message) -> {
            T value = part.apply(message);
            if (value == null) {
                array.nothing();
            } else {
                writer.accept(array, value);
            }
        });
    }

    private static @Nullable Long keyHash(NewMessage message) {
        byte[] key = message.key();
        return key == null ? null : Hashing.komihash5_0().hashBytesToLong(key);
    }
}
