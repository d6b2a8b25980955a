package dev.once.internal.outbox;

import static java.util.Objects.requireNonNull;

import dev.once.internal.database.SentArray;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A message of the outbox, as the relay sends it.
 *
 * @param attempt counts from 1 over HTTP, and tells this attempt's result from a stale relay's
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and passed on to the wire as they are.
record StoredMessage(
        long position,
        UUID id,
        Instant time,
        String source,
        String type,
        byte @Nullable [] key,
        @Nullable Long keyHash,
        byte[] data,
        @Nullable TraceContext trace,
        int attempt) {

    static final String COLUMNS =
            "position, id, created_at, source, type, key, key_hash, data, trace_parent, trace_state, attempts";

    /** In their binary form, which costs the server a third of what rows of them would. */
    static final String BUNDLE_COLUMNS = """
            array_send(bundle_ids), array_send(bundle_times), array_send(bundle_types), array_send(bundle_keys),
            array_send(bundle_key_hashes), array_send(bundle_data), array_send(bundle_trace_parents),
            array_send(bundle_trace_states)""";

    /** Reads a message or a bundle, from {@link #COLUMNS}, {@code bundle_size} and {@link #BUNDLE_COLUMNS}. */
    static void readAll(ResultSet row, List<StoredMessage> messages) throws SQLException {
        StoredMessage own = read(row);
        int size = row.getInt(12);
        if (size == 0) {
            messages.add(own);
            return;
        }
        SentArray ids = new SentArray(row.getBytes(13));
        SentArray times = new SentArray(row.getBytes(14));
        SentArray types = new SentArray(row.getBytes(15));
        SentArray keys = new SentArray(row.getBytes(16));
        SentArray keyHashes = new SentArray(row.getBytes(17));
        SentArray data = new SentArray(row.getBytes(18));
        SentArray traceParents = new SentArray(row.getBytes(19));
        SentArray traceStates = new SentArray(row.getBytes(20));
        for (int i = 0; i < size; i++) {
            messages.add(new StoredMessage(
                    own.position + i,
                    ids.uuid(),
                    times.timestamptz(),
                    own.source,
                    requireNonNull(types.text()),
                    keys.bytea(),
                    keyHashes.bigint(),
                    requireNonNull(data.bytea()),
                    trace(traceParents.text(), traceStates.text()),
                    own.attempt));
        }
    }

    static StoredMessage read(ResultSet row) throws SQLException {
        return new StoredMessage(
                row.getLong(1),
                row.getObject(2, UUID.class),
                row.getObject(3, OffsetDateTime.class).toInstant(),
                row.getString(4),
                row.getString(5),
                row.getBytes(6),
                row.getObject(7, Long.class),
                row.getBytes(8),
                trace(row.getString(9), row.getString(10)),
                row.getInt(11));
    }

    private static @Nullable TraceContext trace(@Nullable String parent, @Nullable String state) {
        return parent == null ? null : new TraceContext(parent, state);
    }
}
