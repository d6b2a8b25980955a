package dev.once.bench;

import dev.once.stack.Database;
import dev.once.stack.Stack;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** SQL for setting up and checking, with a new connection for each statement. */
public final class Sql {

    private Sql() {}

    public static DataSource source(Database database) {
        return new DriverManagerDataSource(database.url(), database.username(), database.password());
    }

    public static JdbcTemplate on(Database database) {
        return new JdbcTemplate(source(database));
    }

    public static long number(Database database, String query) {
        return Objects.requireNonNullElse(on(database).queryForObject(query, Long.class), 0L);
    }

    /** Throws unless the query gives this number. */
    public static void expect(Database database, String query, long expected) {
        long found = number(database, query);
        if (found != expected) {
            throw new IllegalStateException("Wrong result: " + query + " gives " + found + ", and not " + expected);
        }
    }

    public static String name(Database database) {
        return database.url().substring(database.url().lastIndexOf('/') + 1);
    }

    /** Drops a trial's database, so that its vacuum and its dirty pages do not slow the next trial. */
    public static void drop(Stack stack, Database database) {
        on(stack.database("postgres")).execute("drop database " + name(database) + " with (force)");
    }
}
