package dev.once.cli.demo;

import java.math.BigInteger;
import java.sql.Connection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** The figures that the demo reads from the consumer's database. */
final class Tables {

    // The topics are new and hold no transaction markers, so offsets count records.
    private static final String COMMITTED = "select coalesce(sum(next_offset), 0) from once.checkpoint";
    private static final String APPLIED = "select count(*) from once.ledger where status = 'applied'";
    private static final String PARKED = "select count(*) from once.parked_event";
    private static final String PARKED_BY_REASON =
            "select count(*) || ' ' || reason from once.parked_event group by reason order by reason";
    private static final String DELIVERED_TO_ERP =
            "select count(*) from once.outbox where destination = 'erp' and status = 'delivered'";
    private static final String VOUCHERS = "select count(*) from voucher";

    private final JdbcClient db;

    Tables(Connection connection) {
        db = JdbcClient.create(new SingleConnectionDataSource(connection, true));
    }

    long committed() {
        return count(COMMITTED);
    }

    long applied() {
        return count(APPLIED);
    }

    long parked() {
        return count(PARKED);
    }

    /** Such as {@code 3 waiting}. */
    List<String> parkedByReason() {
        return db.sql(PARKED_BY_REASON).query((row, number) -> row.getString(1)).list();
    }

    long deliveredToErp() {
        return count(DELIVERED_TO_ERP);
    }

    long vouchers() {
        return count(VOUCHERS);
    }

    Map<Total, BigInteger> totals() {
        Map<Total, BigInteger> totals = new EnumMap<>(Total.class);
        for (Total total : Total.values()) {
            totals.put(
                    total, new BigInteger(db.sql(total.sql).query(String.class).single()));
        }
        return totals;
    }

    private long count(String sql) {
        return db.sql(sql).query(Long.class).single();
    }
}
