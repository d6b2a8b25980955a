package dev.once.shop.producer.point;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** Reads a balance with a page of its history, both as of one moment. */
@Component
class Statements {
    private static final String BALANCE = "select balance from point_account where user_id = ?";

    private static final String HISTORY = """
        select id, kind, amount, balance, created_at from point_history
        where user_id = ? and id < ? order by id desc limit ?
        """;

    private final JdbcClient db;

    /** {@code next} is the {@code before} of the following page, if there is one. */
    record Statement(
            long userId,
            long balance,
            List<Entry> history,
            @Nullable Long next) {}

    record Entry(long id, String kind, long amount, long balance, Instant createdAt) {}

    Statements(JdbcClient db) {
        this.db = db;
    }

    @Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
    Statement of(long userId, long before, int limit) {
        long balance =
                db.sql(BALANCE).param(userId).query(Long.class).optional().orElse(0L);
        List<Entry> entries = db.sql(HISTORY)
                .params(userId, before, limit + 1)
                .query((row, index) -> new Entry(
                        row.getLong(1),
                        row.getString(2),
                        row.getLong(3),
                        row.getLong(4),
                        row.getTimestamp(5).toInstant()))
                .list();
        return entries.size() <= limit
                ? new Statement(userId, balance, entries, null)
                : new Statement(
                        userId,
                        balance,
                        entries.subList(0, limit),
                        entries.get(limit - 1).id());
    }
}
