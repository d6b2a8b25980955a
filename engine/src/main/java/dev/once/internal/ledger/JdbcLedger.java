package dev.once.internal.ledger;

import dev.once.Ledger;
import dev.once.internal.database.Database;
import dev.once.internal.json.MalformedException;
import java.sql.Types;
import org.springframework.jdbc.core.PreparedStatementSetter;
import org.springframework.transaction.support.TransactionTemplate;

final class JdbcLedger implements Ledger {
    private static final String CLAIM = """
            insert into once.processed_event (key, event_id, origin) values (?, ?, %s) on conflict do nothing
            """.formatted(Claims.ORIGIN_ID);

    private final Database database;
    private final TransactionTemplate joining;

    JdbcLedger(Database database) {
        this.database = database;
        this.joining = new TransactionTemplate(database.transactions());
    }

    @Override
    public boolean once(String name, String id, Runnable effect) {
        Identity identity;
        try {
            identity = Identity.of(Identity.checked("name", name), "", id);
        } catch (MalformedException e) {
            throw new IllegalArgumentException("Cannot record this in the ledger: " + e.getMessage(), e);
        }
        // If the effect throws, this marks the caller's transaction for rollback, so the claim cannot commit without
        // it.
        return Boolean.TRUE.equals(joining.execute(status -> {
            boolean isNew = claim(name, identity);
            if (isNew) {
                effect.run();
            }
            return isNew;
        }));
    }

    private boolean claim(String name, Identity identity) {
        PreparedStatementSetter row = claim -> {
            Database.requireTransaction(claim.getConnection());
            claim.setObject(1, identity.key());
            claim.setString(2, identity.id());
            claim.setString(3, name);
            claim.setString(4, identity.source());
            for (int unknown = 5; unknown <= 8; unknown++) {
                claim.setNull(unknown, Types.OTHER);
            }
        };
        return database.jdbc().update(CLAIM, row) == 1;
    }
}
