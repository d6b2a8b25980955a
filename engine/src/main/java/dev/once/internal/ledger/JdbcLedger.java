package dev.once.internal.ledger;

import dev.once.Ledger;
import dev.once.internal.database.Database;
import dev.once.internal.json.MalformedException;
import java.sql.PreparedStatement;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.transaction.support.TransactionTemplate;

final class JdbcLedger implements Ledger {
    private static final String CLAIM = """
            insert into once.processed_event (key, origin, event_id)
            values (?, once.origin_id(?, '', null, null, null, null), ?)
            on conflict do nothing
            """;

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
        return Boolean.TRUE.equals(database.jdbc().execute((ConnectionCallback<Boolean>) connection -> {
            Database.requireTransaction(connection);
            try (PreparedStatement claim = connection.prepareStatement(CLAIM)) {
                claim.setObject(1, identity.key());
                claim.setString(2, name);
                claim.setString(3, identity.id());
                return claim.executeUpdate() == 1;
            }
        }));
    }
}
