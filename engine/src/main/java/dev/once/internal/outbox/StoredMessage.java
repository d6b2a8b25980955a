package dev.once.internal.outbox;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A row of the outbox, as the relay sends it.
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

    static StoredMessage read(ResultSet row) throws SQLException {
        String traceParent = row.getString(9);
        return new StoredMessage(
                row.getLong(1),
                row.getObject(2, UUID.class),
                row.getObject(3, OffsetDateTime.class).toInstant(),
                row.getString(4),
                row.getString(5),
                row.getBytes(6),
                row.getObject(7, Long.class),
                row.getBytes(8),
                traceParent == null ? null : new TraceContext(traceParent, row.getString(10)),
                row.getInt(11));
    }
}
