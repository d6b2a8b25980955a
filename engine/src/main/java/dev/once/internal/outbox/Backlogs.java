package dev.once.internal.outbox;

import dev.once.internal.database.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Measures each destination's backlog, in a time that does not grow with it. */
final class Backlogs {
    private static final int COUNTED = 100_000;

    private static final String DESTINATIONS = """
            select name, lease_until > now(), paused_at, paused_reason, trouble
            from (select name from once.destination union select unnest(?::text[]) collate "C") known
                left join once.destination using (name)
            order by name
            """;
    // Beyond what is counted, pending rows are taken to lie as densely as the first ones do.
    private static final String COUNTS = """
            select 'pending', count(*), min(created_at),
                   sum(size) * ((select max(position) from once.outbox where destination = ? and status = 'pending')
                                - min(position) + %2$d.0) / (max(position) - min(position) + %2$d)
            from (select position, created_at, coalesce(bundle_size, 1) as size from once.outbox where destination = ? and status = 'pending'
                  order by position limit %1$d) first
            union all
            select label::text, counted.* from unnest('{held,ready,sending,retrying,failed,unknown}'::once.delivery_status[]) label,
                lateral (select count(*), min(created_at), count(*) from (
                    select created_at from once.outbox where destination = ? and status = label and status_at is not null
                    order by status_at limit %1$d) first) counted
            """.formatted(COUNTED, Bundles.MAX_SIZE);

    private record Count(
            DeliveryStatus status,
            long messages,
            boolean exact,
            @Nullable Instant oldest) {}

    private final Routes routes;
    private final Database database;

    Backlogs(Routes routes, Database database) {
        this.routes = routes;
        this.database = database;
    }

    List<DestinationStatus> measure() {
        Object configured = routes.all().stream().map(Route::name).toArray(String[]::new);
        return database.call(() -> {
            DestinationQueue.pinPlans(database.jdbc());
            return database.jdbc().query(DESTINATIONS, (row, i) -> status(row), configured);
        });
    }

    private DestinationStatus status(ResultSet destination) throws SQLException {
        String name = destination.getString(1);
        List<Count> counts = database.jdbc().query(COUNTS, (row, i) -> count(row), name, name, name);
        Map<DeliveryStatus, Long> byStatus = new EnumMap<>(DeliveryStatus.class);
        counts.forEach(count -> byStatus.put(count.status(), count.messages()));
        Route route = routes.has(name) ? routes.get(name) : null;
        return new DestinationStatus(
                name,
                route == null ? null : route.toString(),
                route != null && route.deduplicates(),
                byStatus,
                counts.stream().allMatch(Count::exact),
                counts.stream()
                        .map(Count::oldest)
                        .filter(Objects::nonNull)
                        .min(Instant::compareTo)
                        .orElse(null),
                destination.getBoolean(2),
                Delivery.instant(destination, 3),
                destination.getString(4),
                destination.getString(5));
    }

    private static Count count(ResultSet row) throws SQLException {
        boolean exact = row.getLong(2) < COUNTED;
        return new Count(
                DeliveryStatus.labelled(row.getString(1)),
                Math.round(row.getDouble(4)),
                exact,
                Delivery.instant(row, 3));
    }
}
