package dev.once.internal.database;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ArgumentPreparedStatementSetter;
import org.springframework.jdbc.core.JdbcOperations;
import org.springframework.jdbc.core.PreparedStatementCallback;
import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.RowMapperResultSetExtractor;

/**
 * Statements that share a round trip. They wait here until one's result is asked for, and then run in order, each with a
 * snapshot of its own. Nothing that depends on them may use the connection before that. One with a large result must be
 * the last, since the driver reads nothing until it has written all. For one thread.
 */
public final class Trip {
    private final JdbcOperations jdbc;
    private final List<Call<?>> waiting = new ArrayList<>();

    public Trip(JdbcOperations jdbc) {
        this.jdbc = jdbc;
    }

    /** One statement whose result does not matter. */
    public void add(String sql, @Nullable Object... arguments) {
        waiting.add(new Call<>(sql, rows -> true, arguments));
    }

    /** One query. Asking for its result sends all that waits. */
    public <T> Supplier<T> query(String sql, ResultSetExtractor<T> reader, @Nullable Object... arguments) {
        Call<T> call = new Call<>(sql, reader, arguments);
        waiting.add(call);
        return () -> {
            if (call.result == null) {
                send();
            }
            return Objects.requireNonNull(call.result);
        };
    }

    public <T> Supplier<List<T>> list(String sql, RowMapper<T> mapper, @Nullable Object... arguments) {
        return query(sql, new RowMapperResultSetExtractor<>(mapper), arguments);
    }

    public void send() {
        if (waiting.isEmpty()) {
            return;
        }
        List<Call<?>> calls = List.copyOf(waiting);
        waiting.clear();
        String sql = calls.stream().map(call -> call.sql).collect(Collectors.joining(";"));
        jdbc.execute(sql, (PreparedStatementCallback<Boolean>) statement -> run(statement, calls));
    }

    private static boolean run(PreparedStatement statement, List<Call<?>> calls) throws SQLException {
        new ArgumentPreparedStatementSetter(
                        calls.stream().flatMap(call -> call.arguments.stream()).toArray())
                .setValues(statement);
        statement.execute();
        for (Call<?> call : calls) {
            call.read(statement.getResultSet());
            statement.getMoreResults();
        }
        return true;
    }

    private static final class Call<T> {
        final String sql;
        final ResultSetExtractor<T> reader;
        final List<@Nullable Object> arguments;

        @Nullable
        T result;

        Call(String sql, ResultSetExtractor<T> reader, @Nullable Object[] arguments) {
            this.sql = sql;
            this.reader = reader;
            this.arguments = Arrays.asList(arguments);
        }

        void read(@Nullable ResultSet rows) throws SQLException {
            result = rows == null ? null : reader.extractData(rows);
        }
    }
}
