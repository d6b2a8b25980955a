package dev.once.bench.peer;

import java.util.Collection;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.ParameterizedPreparedStatementSetter;

/** JDBC's {@code executeBatch}. */
final class Batches {

    private Batches() {}

    /** Runs the statement for each row in one batch, and returns the update counts. No rows cost no round trip. */
    static <T> int[] run(
            JdbcTemplate jdbc, String sql, Collection<T> rows, ParameterizedPreparedStatementSetter<T> parameters) {
        return rows.isEmpty() ? new int[0] : jdbc.batchUpdate(sql, rows, rows.size(), parameters)[0];
    }
}
