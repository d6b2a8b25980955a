package dev.once.shop.producer.point;

import dev.once.shop.producer.Refusal;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Changes balances. Each change is one guarded statement that also writes its history row. */
@Component
public class Wallet {
    private static final String ADD = """
        with account as (
            insert into point_account as old (user_id, balance) values (?, ?)
            on conflict (user_id) do update set balance = old.balance + excluded.balance
            where old.balance <= 9223372036854775807 - excluded.balance
            returning user_id, balance)
        insert into point_history (user_id, balance, amount, kind) select user_id, balance, ?, ? from account
        """;

    private static final String CHARGE = ADD + "returning balance";

    private static final String USE = """
        with account as (
            update point_account set balance = balance - ? where user_id = ? and balance >= ?
            returning user_id, balance)
        insert into point_history (user_id, balance, amount, kind) select user_id, balance, ?, 'USE' from account
        returning balance
        """;

    private final JdbcTemplate jdbc;

    Wallet(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** Returns the new balance. */
    public long charge(Points points) {
        return jdbc.query(CHARGE, (row, index) -> row.getLong(1), addition(points, "CHARGE")).stream()
                .findFirst()
                .orElseThrow(() -> overflow(points));
    }

    /** Returns the new balance. */
    long use(Points points) {
        long amount = points.amount();
        return jdbc.query(USE, (row, index) -> row.getLong(1), amount, points.userId(), amount, -amount).stream()
                .findFirst()
                .orElseThrow(() -> Refusal.clash(
                        "The balance of user %d is less than %d points.".formatted(points.userId(), amount)));
    }

    /** Locks the accounts in the order given. */
    void grant(List<Points> grants) {
        int[] written = jdbc.batchUpdate(
                ADD, grants.stream().map(points -> addition(points, "GRANT")).toList());
        for (int i = 0; i < written.length; i++) {
            if (written[i] == 0) {
                throw overflow(grants.get(i));
            }
        }
    }

    private static Object[] addition(Points points, String kind) {
        return new Object[] {points.userId(), points.amount(), points.amount(), kind};
    }

    private static Refusal overflow(Points points) {
        return Refusal.clash("With %d more points, the balance of user %d would not fit in 64 bits."
                .formatted(points.amount(), points.userId()));
    }
}
