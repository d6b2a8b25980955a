package dev.once.console.parked;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.console.filter.Filter;
import dev.once.console.host.Host;
import dev.once.internal.parking.Reason;
import dev.once.internal.parking.Selection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the parked events that a filter means. */
public final class ParkedEvents {
    public static final List<String> OPTIONS =
            List.of("consumer", "reason", "type", "key", "cause", "since", "until", "id", "row");

    private static final String GROUPS = """
            select consumer, reason, type, cause, count(*), min(parked_at) as oldest, sum(count(*)) over () as total
            from once.parked_event where %s
            group by consumer, reason, type, cause order by count(*) desc, oldest limit 50
            """;

    private static final String PAGE = """
            select id, consumer, reason, event_id, source, type, substr(record_key, 1, 200) as key, topic, partition,
                   record_offset, attempts, parked_at, left(error, 1000) as error
            from once.parked_event where %s order by id limit %d
            """;

    private static final String NAMED = "select distinct %s::text from once.parked_event where %s";

    private static final String SHARED = """
            select event_id from once.parked_event where %s
            group by event_id having count(distinct (consumer, source, reason)) > 1
            """;

    /** Events that are parked for the same cause: the error's first line, with numbers and ids masked. */
    public record Group(
            String service,
            String consumer,
            String reason,
            @Nullable String type,
            String cause,
            long count,
            Instant oldest) {}

    /** The 50 largest groups, and how many events all groups have. */
    public record Groups(long total, List<Group> groups) {}

    record Event(
            String service,
            long row,
            String consumer,
            String reason,
            @Nullable String eventId,
            @Nullable String source,
            @Nullable String type,
            @Nullable String key,
            String topic,
            int partition,
            long offset,
            int attempts,
            Instant parkedAt,
            String error) {}

    private final Host host;

    public ParkedEvents(Host host) {
        this.host = host;
    }

    /** Within one consumer. */
    public static Selection selection(Filter filter) {
        Selection selection = Selection.ALL
                .type(filter.get("type"))
                .key(filter.get("key"))
                .since(filter.time("since"))
                .until(filter.time("until"));
        if (filter.has("reason")) {
            selection = selection.and(
                    "reason = any(?)",
                    array(filter.all("reason").stream().map(Reason::labelled).map(Reason::label)));
        }
        if (filter.has("cause")) {
            selection = selection.and("cause = ?", filter.all("cause").get(0));
        }
        if (filter.has("id") || filter.has("row")) {
            selection = selection.and(
                    "event_id = any(?) or id = any(?)",
                    array(filter.all("id").stream()),
                    filter.numbers("row").stream().mapToLong(Long::longValue).toArray());
        }
        return selection;
    }

    public Groups groups(Filter filter) {
        Selection rows = ofConsumers(filter);
        long[] total = {0};
        List<Group> groups = host.query(
                GROUPS.formatted(rows.condition()),
                (row, n) -> {
                    total[0] = row.getLong("total");
                    return new Group(
                            host.name(),
                            row.getString("consumer"),
                            row.getString("reason"),
                            row.getString("type"),
                            row.getString("cause"),
                            row.getLong("count"),
                            Host.instant(row, "oldest"));
                },
                rows.parameters().toArray());
        return new Groups(total[0], groups);
    }

    /** The ids and rows that the filter names and does not find. */
    public List<String> missing(Filter filter) {
        return Stream.concat(
                        missing(filter, "event_id", filter.all("id")).map(id -> "event id " + id),
                        missing(
                                        filter,
                                        "id",
                                        filter.numbers("row").stream()
                                                .map(Object::toString)
                                                .toList())
                                .map(row -> "row " + row))
                .toList();
    }

    /** The event ids that the filter names, and that records of more than one consumer, source or reason have. */
    public List<String> sharedIds(Filter filter) {
        if (!filter.has("id")) {
            return List.of();
        }
        Selection rows = ofConsumers(filter.with("row", null));
        return host.query(
                SHARED.formatted(rows.condition()),
                (row, n) -> row.getString(1),
                rows.parameters().toArray());
    }

    List<Event> page(Filter filter, long afterRow, int limit) {
        Selection rows = ofConsumers(filter).and("id > ?", afterRow);
        return host.query(
                PAGE.formatted(rows.condition(), limit),
                (row, n) -> event(row),
                rows.parameters().toArray());
    }

    private Stream<String> missing(Filter filter, String column, List<String> named) {
        if (named.isEmpty()) {
            return Stream.empty();
        }
        Selection rows = ofConsumers(filter).and(column + " is not null");
        Set<String> found = Set.copyOf(host.query(
                NAMED.formatted(column, rows.condition()),
                (row, n) -> row.getString(1),
                rows.parameters().toArray()));
        return named.stream().filter(name -> !found.contains(name));
    }

    private Selection ofConsumers(Filter filter) {
        return selection(filter).and("consumer = any(?)", array(host.consumerNames(filter).stream()));
    }

    private static Object array(Stream<String> texts) {
        return texts.toArray(String[]::new);
    }

    private Event event(ResultSet row) throws SQLException {
        byte[] key = row.getBytes("key");
        return new Event(
                host.name(),
                row.getLong("id"),
                row.getString("consumer"),
                row.getString("reason"),
                row.getString("event_id"),
                row.getString("source"),
                row.getString("type"),
                key == null ? null : new String(key, UTF_8),
                row.getString("topic"),
                row.getInt("partition"),
                row.getLong("record_offset"),
                row.getInt("attempts"),
                Host.instant(row, "parked_at"),
                row.getString("error"));
    }
}
