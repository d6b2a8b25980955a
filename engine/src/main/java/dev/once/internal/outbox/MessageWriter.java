package dev.once.internal.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.once.BulkInsert;
import dev.once.BulkInsert.Row;
import dev.once.internal.database.SqlArrays;
import java.sql.Connection;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.postgresql.core.Oid;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcOperations;

/** Writes messages to the table, in the current transaction. */
final class MessageWriter {
    /** What each message has of its own: one column of its row, or one element in a column of its bundle. */
    private record Part(
            String column, String bundleColumn, int type, Predicate<NewMessage> isSet, BiConsumer<Row, NewMessage> value) {

        Part(String column, String bundleColumn, int type, BiConsumer<Row, NewMessage> value) {
            this(column, bundleColumn, type, message -> true, value);
        }
    }

    // In binary COPY, text and an enum's label are their UTF-8 bytes.
    private static final List<Part> PARTS = List.of(
            new Part("id", "bundle_ids", Oid.UUID, (row, message) -> row.uuid(message.id())),
            new Part("created_at", "bundle_times", Oid.TIMESTAMPTZ, (row, message) -> row.timestamptz(message.time())),
            new Part("type", "bundle_types", Oid.TEXT, (row, message) -> row.text(message.type())),
            new Part("key", "bundle_keys", Oid.BYTEA, (row, message) -> row.bytea(message.key())),
            new Part("key_hash", "bundle_key_hashes", Oid.INT8, MessageWriter::keyHash),
            new Part("data", "bundle_data", Oid.TEXT, (row, message) -> row.bytea(message.data())),
            new Part(
                    "event",
                    "bundle_events",
                    Oid.UUID,
                    message -> message.event() != null,
                    (row, message) -> row.uuid(message.event())),
            new Part(
                    "trace_parent",
                    "bundle_trace_parents",
                    Oid.TEXT,
                    message -> message.trace() != null,
                    (row, message) -> row.text(message.trace() == null ? null : message.trace().parent())),
            new Part(
                    "trace_state",
                    "bundle_trace_states",
                    Oid.TEXT,
                    message -> message.trace() != null,
                    (row, message) -> row.text(message.trace() == null ? null : message.trace().state())));

    private static final BulkInsert INSERT = BulkInsert.into(
            "once.outbox",
            Stream.of(
                            PARTS.stream().map(Part::column),
                            Stream.of("destination", "source", "status", "status_at", "error", "bundle_size"),
                            PARTS.stream().map(Part::bundleColumn))
                    .flatMap(columns -> columns)
                    .toArray(String[]::new));
    private static final String PRESENT = "select id from once.outbox where id = any(?)";

    private final JdbcOperations jdbc;
    private final byte[] source;

    MessageWriter(JdbcOperations jdbc, String source) {
        this.jdbc = jdbc;
        this.source = source.getBytes(UTF_8);
    }

    void write(List<NewMessage> messages) {
        INSERT.run(jdbc, Bundles.pack(messages), this::write);
    }

    /** Bundles nothing, so that the next call finds these by the primary key. */
    void writeUnlessPresent(List<NewMessage> messages) {
        if (!messages.isEmpty()) {
            Set<UUID> present =
                    new HashSet<>(jdbc.queryForList(PRESENT, UUID.class, SqlArrays.uuids(messages, NewMessage::id)));
            List<List<NewMessage>> rows = messages.stream()
                    .filter(message -> !present.contains(message.id()))
                    .map(List::of)
                    .toList();
            INSERT.run(jdbc, rows, this::write);
        }
    }

    boolean commitsEachStatement() {
        return Boolean.TRUE.equals(jdbc.execute((ConnectionCallback<Boolean>) Connection::getAutoCommit));
    }

    private void write(Row row, List<NewMessage> messages) {
        boolean bundle = messages.size() > 1;
        NewMessage own = bundle ? cover(messages.get(0)) : messages.get(0);
        PARTS.forEach(part -> part.value().accept(row, own));
        row.text(own.destination()).bytea(source);
        if (own.inDoubt()) {
            row.text("unknown").timestamptz(own.time()).text(DestinationQueue.RESTORED);
        } else {
            row.text("pending").nothing().nothing();
        }
        if (bundle) {
            row.integer(messages.size());
        } else {
            row.nothing();
        }
        for (Part part : PARTS) {
            if (bundle && messages.stream().anyMatch(part.isSet())) {
                row.array(part.type(), messages, part.value());
            } else {
                row.nothing();
            }
        }
    }

    /** What a bundle has in a message's own columns. */
    private static NewMessage cover(NewMessage first) {
        Instant time = first.time();
        return new NewMessage(MessageIds.random(time), time, first.destination(), "", null, new byte[0], null, null, false);
    }

    private static void keyHash(Row row, NewMessage message) {
        byte[] key = message.key();
        if (key == null) {
            row.nothing();
        } else {
            row.bigint(Hashing.komihash5_0().hashBytesToLong(key));
        }
    }
}
