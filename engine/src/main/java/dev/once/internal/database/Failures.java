package dev.once.internal.database;

import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javax.net.ssl.SSLException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.RecoverableDataAccessException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.TransactionTimedOutException;

/** Tells a failure of the surroundings from a failure of the work itself, by SQLSTATE and class and never by text. */
public final class Failures {

    public enum Kind {
        /** The work itself is wrong, and would fail again. */
        OWN,
        /** Another transaction won a race. */
        RACE,
        DEADLOCK,
        /** A lock, a statement or an idle transaction took too long. */
        TIMEOUT,
        /** Something that the work needs is away for now. */
        OUTAGE
    }

    /** A transaction could not even be ended, so whatever else went wrong in it proves nothing against its work. */
    static final class ConnectionLost extends RecoverableDataAccessException {
        private static final long serialVersionUID = 1L;

        ConnectionLost(Throwable cause) {
            super("The connection to the database was lost", cause);
        }
    }

    private static final Set<String> TIMEOUT_STATES = Set.of("55P03", "57014", "25P03", "25P04");
    private static final Set<String> OUTAGE_STATES = Set.of("25006", "3D000", "55006", "XX001", "XX002");
    // Connection, authorization, resources, operator intervention, system error.
    private static final Set<String> OUTAGE_CLASSES = Set.of("08", "28", "53", "57", "58");

    // By name, since JPA may not be on the class path, and a plain EntityManager's exceptions are not translated.
    private static final Set<String> RACES = Set.of(
            "jakarta.persistence.OptimisticLockException",
            "org.hibernate.StaleStateException",
            "org.hibernate.StaleObjectStateException");
    private static final List<Class<? extends Exception>> OUTAGES = List.of(
            TransientDataAccessException.class,
            RecoverableDataAccessException.class,
            DataAccessResourceFailureException.class,
            CannotCreateTransactionException.class,
            TransactionTimedOutException.class,
            SQLTransientException.class,
            SQLRecoverableException.class);
    private static final List<Class<? extends Exception>> NETWORK = List.of(
            SocketException.class,
            UnknownHostException.class,
            InterruptedIOException.class,
            HttpTimeoutException.class,
            SSLException.class,
            RetriableException.class);

    private Failures() {}

    /** The application counts the exceptions in {@code retried} as outages too. */
    public static Kind of(Throwable failure, List<Class<? extends Exception>> retried) {
        List<Throwable> chain = chain(failure);
        if (anyOf(chain, retried)) {
            return Kind.OUTAGE;
        }
        // The whole chain, since "transaction is aborted" has as its cause the error that a handler swallowed.
        for (Throwable link : chain) {
            Kind kind = link instanceof SQLException sql ? ofState(sql.getSQLState()) : Kind.OWN;
            if (kind != Kind.OWN) {
                return kind;
            }
        }
        if (chain.stream()
                .anyMatch(e -> e instanceof ConcurrencyFailureException
                        || RACES.contains(e.getClass().getName()))) {
            return Kind.RACE;
        }
        // Spring calls a row that is too large for its index a resource failure. The database's own word comes first.
        boolean unconnected = anyOf(chain, List.of(SQLTransientException.class, ConnectionLost.class));
        return anyOf(chain, OUTAGES) && (unconnected || sqlState(failure) == null) ? Kind.OUTAGE : Kind.OWN;
    }

    public static boolean isNetwork(Throwable failure) {
        return anyOf(chain(failure), NETWORK);
    }

    public static @Nullable String sqlState(Throwable failure) {
        for (Throwable link : chain(failure)) {
            if (link instanceof SQLException sql && sql.getSQLState() != null) {
                return sql.getSQLState();
            }
        }
        return null;
    }

    /** The root cause in full. Messages quote data, so this is for the parking table and not for a log. */
    public static String describe(Throwable failure) {
        List<Throwable> chain = chain(failure);
        Throwable root = chain.get(chain.size() - 1);
        boolean wrapperOnly = failure.getMessage() == null || root instanceof SQLException;
        return root.equals(failure) || wrapperOnly ? root.toString() : failure + "\nCaused by " + root;
    }

    /** The classes and the SQLSTATE, and no message: safe for a log. */
    public static String name(Throwable failure) {
        String state = sqlState(failure);
        return chain(failure).stream()
                        .map(e -> e.getClass().getSimpleName())
                        .distinct()
                        .collect(Collectors.joining(" < "))
                + (state == null ? "" : ", SQLSTATE " + state);
    }

    /** The root cause's stack with no message: safe for a log. */
    public static Throwable withoutMessages(Throwable failure) {
        List<Throwable> chain = chain(failure);
        Throwable stack = new RuntimeException(name(failure));
        stack.setStackTrace(chain.get(chain.size() - 1).getStackTrace());
        return stack;
    }

    private static Kind ofState(@Nullable String state) {
        if (state == null || state.length() != 5) {
            return Kind.OWN;
        }
        if (state.startsWith("40")) {
            return state.equals("40P01") ? Kind.DEADLOCK : Kind.RACE;
        }
        if (TIMEOUT_STATES.contains(state)) {
            return Kind.TIMEOUT;
        }
        return OUTAGE_STATES.contains(state) || OUTAGE_CLASSES.contains(state.substring(0, 2)) ? Kind.OUTAGE : Kind.OWN;
    }

    private static boolean anyOf(List<Throwable> chain, List<Class<? extends Exception>> types) {
        return chain.stream().anyMatch(link -> types.stream().anyMatch(type -> type.isInstance(link)));
    }

    private static List<Throwable> chain(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable link = failure; link != null && !chain.contains(link); link = link.getCause()) {
            chain.add(link);
        }
        return chain;
    }
}
