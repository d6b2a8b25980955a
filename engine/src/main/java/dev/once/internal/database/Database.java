package dev.once.internal.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.util.Assert;

/** The application's database and its transaction manager, with the library's schema in place. */
public final class Database {
    private static final Duration CHORE_TIMEOUT = Duration.ofSeconds(30);
    private static final String READ_ONLY = "25006";
    private static final TransactionDefinition OWN =
            new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_REQUIRES_NEW);

    private static final String READ_COMMITTED = "set transaction isolation level read committed";
    // A plan that was made while a table was empty must stay good when it is full, hence no sequential scans.
    private static final String PREPARE = """
            select set_config('statement_timeout', ?, true), set_config('idle_in_transaction_session_timeout', ?, true),
                   set_config('lock_timeout', ?, true), set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)
            """;

    private final JdbcTemplate jdbc;
    private final PlatformTransactionManager transactions;

    public Database(DataSource dataSource, PlatformTransactionManager transactions) {
        this.jdbc = new JdbcTemplate(dataSource);
        this.transactions = transactions;
    }

    public JdbcTemplate jdbc() {
        return jdbc;
    }

    public PlatformTransactionManager transactions() {
        return transactions;
    }

    /** A transaction for the library's own housekeeping. */
    public <T> T call(Supplier<T> work) {
        return call(CHORE_TIMEOUT, work);
    }

    public void run(Runnable work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    /**
     * Runs work in a new read-committed transaction that cannot hang. A statement, or a pause between two, may take
     * {@code timeout}, a lock a sixth of it, and a silent socket a little more.
     */
    public <T> T call(Duration timeout, Supplier<T> work) {
        return callOnTrip(timeout, first -> {
            first.send();
            return work.get();
        });
    }

    /** The same, for work that adds its first statements to the trip that begins the transaction, and sends that. */
    public <T> T callOnTrip(Duration timeout, Function<Trip, T> work) {
        TransactionStatus status = transactions.getTransaction(OWN);
        T result;
        try {
            result = work.apply(begin(timeout));
            failIfAborted();
        } catch (RuntimeException | Error e) {
            try {
                rollBack(status, e);
            } catch (RuntimeException broken) {
                // Unlike a TransactionTemplate, this keeps the first failure, and logs no message that quotes data.
                if (e instanceof RuntimeException) {
                    throw new Failures.ConnectionLost(e);
                }
            }
            throw e;
        }
        try {
            transactions.commit(status);
        } catch (RuntimeException e) {
            // Spring rolls back after a failed commit. On a broken connection, the pool's stateless error hides the
            // first.
            throw NestedExceptionUtils.getMostSpecificCause(e) instanceof SQLException root
                            && root.getSQLState() == null
                    ? new Failures.ConnectionLost(e)
                    : e;
        }
        return result;
    }

    /** Refuses to go on where statements would commit one by one. */
    public static void requireTransaction(Connection connection) throws SQLException {
        Assert.state(
                !connection.getAutoCommit(),
                "The transaction manager does not manage Once's DataSource. Mark the one that does as @Primary.");
    }

    private void rollBack(TransactionStatus status, Throwable failure) {
        try {
            // After a failover the pool would go on lending its connections to the read-only server.
            if (READ_ONLY.equals(Failures.sqlState(failure))) {
                jdbc.execute((ConnectionCallback<Boolean>) connection -> {
                    connection.abort(Runnable::run);
                    return true;
                });
            }
        } finally {
            transactions.rollback(status);
        }
    }

    private Trip begin(Duration timeout) {
        long millis = timeout.toMillis();
        jdbc.execute((ConnectionCallback<Boolean>) connection -> {
            requireTransaction(connection);
            // The pool resets this when it takes the connection back.
            connection.setNetworkTimeout(Runnable::run, Math.toIntExact(millis + millis / 6));
            return true;
        });
        Trip first = new Trip(jdbc);
        first.add(READ_COMMITTED);
        first.add(PREPARE, Long.toString(millis), Long.toString(millis), Long.toString(millis / 6));
        return first;
    }

    /** After an SQL error that was swallowed, a commit would quietly roll back. Any other statement names that error. */
    private void failIfAborted() {
        ConnectionCallback<TransactionState> state =
                connection -> connection.unwrap(BaseConnection.class).getTransactionState();
        if (jdbc.execute(state) == TransactionState.FAILED) {
            jdbc.execute("select");
        }
    }
}
