package dev.once.internal.parking;

import dev.once.internal.envelope.Envelope;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The state of a parked record.
 *
 * @param claim the key of its ledger row, if it has one
 * @param inDoubt whether it may have been applied in history that a restore has lost
 */
public record ParkedRow(long id, boolean holds, @Nullable UUID claim, long fingerprint, boolean inDoubt) {
    static final String COLUMNS = "id, holds, case when claimed then ledger_key end as claim, fingerprint, in_doubt";

    static ParkedRow read(ResultSet row) throws SQLException {
        return new ParkedRow(
                row.getLong("id"),
                row.getBoolean("holds"),
                row.getObject("claim", UUID.class),
                row.getLong("fingerprint"),
                row.getBoolean("in_doubt"));
    }

    /** Whether its claim is for this very event. New settings can make a record read as another. */
    public boolean claims(@Nullable Envelope envelope) {
        return envelope != null && envelope.identity().key().equals(claim) && envelope.fingerprint() == fingerprint;
    }
}
