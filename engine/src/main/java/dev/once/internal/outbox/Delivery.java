package dev.once.internal.outbox;

import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A message and how far it has come, for operators.
 *
 * @param key its first 1,000 bytes
 * @param data its first 4,000 characters
 * @param event the ledger key of the event that caused it
 * @param statusAt when it came into its status, or when a {@code retrying} one is due; null while it is pending
 * @param cursor continues a listing after this message
 */
public record Delivery(
        UUID id,
        String destination,
        String type,
        @Nullable String key,
        String data,
        Instant createdAt,
        @Nullable UUID event,
        @Nullable String traceParent,
        DeliveryStatus status,
        @Nullable Instant statusAt,
        int attempts,
        @Nullable Integer replyStatus,
        @Nullable String replyBody,
        @Nullable String error,
        String cursor) {

    static final String COLUMNS = """
            id, destination, type, substr(key, 1, 1000), left(data, 4000), created_at, event, trace_parent,
            status, status_at, attempts, reply_status, reply_body, error, position
            """;

    static Delivery read(ResultSet row) throws SQLException {
        byte[] key = row.getBytes(4);
        DeliveryStatus status = DeliveryStatus.labelled(row.getString(9));
        Instant statusAt = instant(row, 10);
        return new Delivery(
                row.getObject(1, UUID.class),
                row.getString(2),
                row.getString(3),
                key == null ? null : new String(key, StandardCharsets.UTF_8),
                row.getString(5),
                row.getObject(6, OffsetDateTime.class).toInstant(),
                row.getObject(7, UUID.class),
                row.getString(8),
                status,
                statusAt,
                row.getInt(11),
                row.getObject(12, Integer.class),
                row.getString(13),
                row.getString(14),
                new Slice(row.getString(2), status)
                        .after(statusAt, row.getLong(15))
                        .cursor());
    }

    static @Nullable Instant instant(ResultSet row, int column) throws SQLException {
        OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }
}
