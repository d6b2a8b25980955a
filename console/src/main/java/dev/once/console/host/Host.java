package dev.once.console.host;

import dev.once.console.filter.Filter;
import dev.once.internal.database.Database;
import dev.once.internal.inbox.Consumers;
import dev.once.internal.inbox.RunningConsumer;
import dev.once.internal.outbox.Deliveries;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import org.springframework.jdbc.core.RowMapper;

/** The service that the console is part of. */
public record Host(String name, Database database, Consumers consumers, Deliveries deliveries) {

    /** The consumer that the filter names, or all. */
    public List<RunningConsumer> consumersOf(Filter filter) {
        String named = filter.get("consumer");
        return named == null ? consumers.all() : List.of(consumers.named(named));
    }

    public List<String> consumerNames(Filter filter) {
        return consumersOf(filter).stream()
                .map(consumer -> consumer.definition().name())
                .toList();
    }

    /** Runs a query in a transaction of its own, which cannot hang. */
    public <T> List<T> query(String sql, RowMapper<T> mapper, Object... parameters) {
        return database.call(() -> database.jdbc().query(sql, mapper, parameters));
    }

    /** By the database's clock, which stamps every row. */
    public Instant now() {
        return query("select now()", (row, n) -> instant(row, "now")).get(0);
    }

    public static Instant instant(ResultSet row, String column) throws SQLException {
        return Objects.requireNonNull(row.getObject(column, OffsetDateTime.class))
                .toInstant();
    }
}
