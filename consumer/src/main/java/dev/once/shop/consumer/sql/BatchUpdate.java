package dev.once.shop.consumer.sql;

import java.sql.PreparedStatement;
import org.postgresql.PGStatement;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.jdbc.core.ArgumentPreparedStatementSetter;
import org.springframework.jdbc.core.JdbcOperations;

/**
 * An update of many rows from arrays, each row guarded by what the batch read earlier.
 *
 * <p>The statement passes each array as {@code (select ?)}. That hides its length from the planner, which would
 * otherwise read a whole table for a large batch. And it is planned afresh each time, since a plan kept from when the
 * table was tiny would read all of it too.
 */
public record BatchUpdate(String table, String sql) {

    /** Throws {@link ConcurrencyFailureException} unless exactly {@code rows} rows passed their guard. */
    public void run(JdbcOperations jdbc, int rows, Object... arrays) {
        if (rows == 0) {
            return;
        }
        int updated = jdbc.update(sql, (PreparedStatement statement) -> {
            statement.unwrap(PGStatement.class).setPrepareThreshold(0);
            new ArgumentPreparedStatementSetter(arrays).setValues(statement);
        });
        if (updated != rows) {
            throw new ConcurrencyFailureException("Another batch changed " + table + " after this one read it");
        }
    }
}
