package dev.once.bench.http;

import dev.once.bench.Sql;
import dev.once.stack.Database;

/** The tables that a charge writes. */
final class PointTables {

    private PointTables() {}

    static void empty(Database database) {
        Sql.on(database).execute("truncate point_account, point_history, once.idempotency_key");
    }

    static void expectCharges(Database database, long charges) {
        Sql.expect(database, "select count(*) from point_history", charges);
        Sql.expect(database, "select sum(balance) from point_account", charges * Caller.AMOUNT);
    }
}
