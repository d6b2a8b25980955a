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
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** The messages of one destination in one status, from some point on: a range of one index. */
record Slice(String destination, DeliveryStatus status, Instant afterTime, long afterPosition) {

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

    /** The column that has the position of a message's row. */
    String rowPosition() {
        return status == DeliveryStatus.PENDING ? "row_position" : "position";
    }

    String order() {
        return status == DeliveryStatus.PENDING ? " order by row_position, position" : " order by status_at, position";
    }

    /** Gives each error with its count and its oldest time. Bundles stay shut unless the filter looks into them. */
    Selection groups(DeliveryFilter filter) {
        boolean shut = !filter.tellsMessagesApart();
        Selection rows = select(filter, !shut);
        String count = shut ? "sum(coalesce(bundle_size, 1))" : "count(*)";
        return new Selection(
                "select error, " + count + ", min(created_at)" + rows.sql() + " group by error order by 2 desc",
                rows.parameters());
    }

    Selection select(DeliveryFilter filter) {
        return select(filter, true);
    }

    private Selection select(DeliveryFilter filter, boolean eachMessage) {
        boolean bundled = eachMessage && status == DeliveryStatus.PENDING;
        StringBuilder sql = new StringBuilder(" from ");
        List<Object> parameters = new ArrayList<>();
        if (filter.ids().isEmpty()) {
            sql.append(bundled ? "once.message" : "once.outbox");
        } else {
            // Ids are found by the primary key, and offset 0 keeps the planner from preferring the status index.
            Selection found = bundled ? Bundles.messagesWith(filter.ids()) : rowsWith(filter.ids());
            sql.append("(select *").append(found.sql()).append(" offset 0) found");
            parameters.addAll(found.parameters());
        }
        sql.append(" where status = '").append(status.label()).append("' and destination = ?");
        parameters.add(destination);
        if (bundled) {
            sql.append(" and row_position > ?");
            parameters.add(afterPosition - Bundles.MAX_SIZE);
        }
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

    private static Selection rowsWith(List<UUID> ids) {
        return new Selection(" from once.outbox where id = any(?)", List.of(SqlArrays.uuids(ids)));
    }
}
