package dev.once.internal.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.internal.database.SqlArrays;
import dev.once.internal.database.Text;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** The messages of one destination in one status, from some point on: a range of one index. */
record Slice(String destination, DeliveryStatus status, Instant afterTime, long afterPosition) {

    /** The {@code from} and {@code where} clauses of a statement, and their parameters. */
    record Selection(String sql, List<Object> parameters) {}

    Slice(String destination, DeliveryStatus status) {
        this(destination, status, Instant.EPOCH, 0);
    }

    static Slice ofCursor(String cursor) {
        String[] parts = cursor.split("~", -1);
        try {
            Assert.isTrue(parts.length == 4, "Not a cursor of a list of deliveries");
            return new Slice(
                    parts[0], DeliveryStatus.labelled(parts[1]), Instant.parse(parts[2]), Long.parseLong(parts[3]));
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("Not a cursor of a list of deliveries", e);
        }
    }

    String cursor() {
        return destination + "~" + status.label() + "~" + afterTime + "~" + afterPosition;
    }

    Slice after(@Nullable Instant statusAt, long position) {
        return new Slice(destination, status, Objects.requireNonNullElse(statusAt, Instant.EPOCH), position);
    }

    String order() {
        return status == DeliveryStatus.PENDING ? " order by position" : " order by status_at, position";
    }

    Selection select(DeliveryFilter filter) {
        // Ids are found by the primary key, and offset 0 keeps the planner from preferring the status index.
        boolean byId = !filter.ids().isEmpty();
        StringBuilder sql = new StringBuilder(
                byId ? " from (select * from once.outbox where id = any(?) offset 0) outbox" : " from once.outbox");
        List<Object> parameters = new ArrayList<>(byId ? List.of(SqlArrays.uuids(filter.ids())) : List.of());
        sql.append(" where status = '").append(status.label()).append("' and destination = ?");
        parameters.add(destination);
        if (status == DeliveryStatus.PENDING) {
            sql.append(" and position > ?");
        } else {
            sql.append(" and status_at is not null and (status_at, position) > (?, ?)");
            parameters.add(afterTime.atOffset(ZoneOffset.UTC));
        }
        parameters.add(afterPosition);
        if (filter.type() != null) {
            sql.append(" and type = ?");
            parameters.add(Text.excerpt(filter.type(), Integer.MAX_VALUE));
        }
        if (filter.key() != null) {
            sql.append(" and key = ?");
            parameters.add(filter.key().getBytes(UTF_8));
        }
        if (filter.since() != null) {
            sql.append(" and created_at >= ?");
            parameters.add(filter.since().atOffset(ZoneOffset.UTC));
        }
        if (filter.until() != null) {
            sql.append(" and created_at < ?");
            parameters.add(filter.until().atOffset(ZoneOffset.UTC));
        }
        if (filter.asOf() != null && status.compareTo(DeliveryStatus.FAILED) >= 0) {
            sql.append(" and status_at <= ?");
            parameters.add(filter.asOf().atOffset(ZoneOffset.UTC));
        }
        return new Selection(sql.toString(), parameters);
    }
}
