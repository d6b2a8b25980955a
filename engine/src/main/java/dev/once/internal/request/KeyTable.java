package dev.once.internal.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.internal.database.Database;
import dev.once.internal.database.Text;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.PreparedStatementCallback;

/** The table {@code once.idempotency_key}. */
final class KeyTable {
    private static final int SHOWN_LENGTH = 2000;

    private static final String FIND = """
        select request_hash, status, response_code, response_headers,
               coalesce(response_bytes, convert_to(response_body, 'UTF8')),
               status <> 'PROCESSING' and expired_at <= now()
        from once.idempotency_key where idempotency_key = ? and id = ?
        """;

    // One round trip. The probe is a statement of its own, so it takes its snapshot under the lock and sees the row
    // of whoever held the lock before. The timeouts free the key of a frozen instance, and the connections of those
    // who wait for its rows. The probe's plan is cached, and one made for a small table would scan it through a burst.
    private static final String LOCK_AND_FIND = """
        select pg_try_advisory_xact_lock(?), set_config('idle_in_transaction_session_timeout', ?, true),
               case current_setting('lock_timeout') when '0' then set_config('lock_timeout', ?, true) end,
               set_config('enable_seqscan', 'off', true);
        """ + FIND + "; set local enable_seqscan to default";

    private static final String FORGET_EXPIRED = """
        delete from once.idempotency_key
        where idempotency_key = ? and id = ? and status <> 'PROCESSING' and expired_at <= now()
        """;

    // No "on conflict": at an isolation level whose snapshot is older than the lock, the primary key is the judge.
    private static final String INSERT = """
        insert into once.idempotency_key (
            status, response_code, response_headers, response_body, response_bytes, id, idempotency_key, caller, method,
            path, request_hash, resource_type, resource_id, message_ids, created_at, expired_at, keep_for)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, now(),
                clock_timestamp() + ? * interval '1 millisecond', ? * interval '1 millisecond')
        """;

    private static final String INSERT_AND_COMMIT = INSERT + "; commit";

    private static final String SETTLE = """
        update once.idempotency_key
        set status = ?, response_code = ?, response_headers = ?, response_body = ?, response_bytes = ?,
            expired_at = clock_timestamp() + keep_for
        where status = 'PROCESSING' and resource_type = ? and resource_id = ?
        """;

    private static final String PRUNE = """
        delete from once.idempotency_key where ctid = any (array(
            select ctid from once.idempotency_key where status <> 'PROCESSING' and expired_at <= now()
            order by expired_at limit ? for update skip locked))
        """;

    private final JdbcTemplate jdbc;
    private final int timeoutMillis;

    KeyTable(JdbcTemplate jdbc, Duration timeout) {
        this.jdbc = jdbc;
        this.timeoutMillis = (int) timeout.toMillis();
    }

    /** Whether this transaction now holds the key's lock, and what was stored under the key. */
    record Claim(boolean locked, @Nullable StoredKey stored, boolean expired) {}

    /** Tries to lock the key until the transaction ends. Under that lock, an expired row is deleted. */
    Claim claim(KeyedRequest request) {
        Claim claim = Objects.requireNonNull(
                jdbc.execute(LOCK_AND_FIND, (PreparedStatementCallback<Claim>) statement -> claim(statement, request)));
        if (claim.locked() && claim.expired()) {
            jdbc.update(FORGET_EXPIRED, request.key(), request.id());
        }
        return claim;
    }

    private Claim claim(PreparedStatement statement, KeyedRequest request) throws SQLException {
        Database.requireTransaction(statement.getConnection());
        // A socket that hangs would keep this instance's twins waiting for good. The pool resets the timeout.
        statement.getConnection().setNetworkTimeout(Runnable::run, timeoutMillis);
        statement.setLong(1, request.id().getMostSignificantBits());
        statement.setString(2, Integer.toString(timeoutMillis));
        statement.setString(3, Integer.toString(timeoutMillis / 6));
        statement.setString(4, request.key());
        statement.setObject(5, request.id());
        statement.execute();
        ResultSet lock = statement.getResultSet();
        boolean locked = lock.next() && lock.getBoolean(1);
        statement.getMoreResults();
        ResultSet row = statement.getResultSet();
        boolean found = row.next();
        boolean expired = found && row.getBoolean(6);
        return new Claim(locked, found && !expired ? read(row) : null, expired);
    }

    @Nullable
    StoredKey find(KeyedRequest request) {
        List<StoredKey> rows = jdbc.query(FIND, (row, index) -> read(row), request.key(), request.id());
        return rows.isEmpty() ? null : rows.get(0);
    }

    record Row(
            KeyedRequest request,
            StoredKey stored,
            Duration keepFor,
            @Nullable Resource resource,
            List<UUID> sent) {}

    void insert(Row row, boolean andCommit) {
        KeyedRequest request = row.request();
        Resource resource = row.resource();
        List<UUID> sent = row.sent();
        jdbc.update(andCommit ? INSERT_AND_COMMIT : INSERT, statement -> {
            setAnswer(statement, row.stored().status(), row.stored().answer());
            statement.setObject(6, request.id());
            statement.setString(7, request.key());
            statement.setString(8, Text.excerpt(request.caller(), SHOWN_LENGTH));
            statement.setString(9, request.method());
            statement.setString(10, Text.excerpt(request.path(), SHOWN_LENGTH));
            statement.setObject(11, request.fingerprint());
            statement.setString(12, resource == null ? null : resource.type());
            statement.setString(13, resource == null ? null : resource.id());
            statement.setArray(
                    14, sent.isEmpty() ? null : statement.getConnection().createArrayOf("uuid", sent.toArray()));
            statement.setLong(15, row.keepFor().toMillis());
            statement.setLong(16, row.keepFor().toMillis());
        });
    }

    void settle(String resourceType, String resourceId, Answer answer) {
        jdbc.update(SETTLE, statement -> {
            setAnswer(statement, answer.status() < 400 ? StoredKey.Status.SUCCEEDED : StoredKey.Status.FAILED, answer);
            statement.setString(6, resourceType);
            statement.setString(7, resourceId);
        });
    }

    /** Deletes at most this many expired keys, and returns how many. */
    int prune(int limit) {
        return jdbc.update(PRUNE, limit);
    }

    private static void setAnswer(PreparedStatement statement, StoredKey.Status status, Answer answer)
            throws SQLException {
        String text = new String(answer.body(), UTF_8);
        boolean isText = Text.isStorable(text) && Arrays.equals(text.getBytes(UTF_8), answer.body());
        statement.setString(1, status.name());
        statement.setInt(2, answer.status());
        statement.setString(3, answer.headers());
        statement.setString(4, isText ? text : null);
        statement.setBytes(5, isText ? null : answer.body());
    }

    private static StoredKey read(ResultSet row) throws SQLException {
        return new StoredKey(
                row.getObject(1, UUID.class),
                StoredKey.Status.valueOf(row.getString(2)),
                new Answer(row.getInt(3), row.getString(4), row.getBytes(5)));
    }
}
