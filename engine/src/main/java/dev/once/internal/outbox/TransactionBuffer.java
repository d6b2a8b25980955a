package dev.once.internal.outbox;

import dev.once.internal.cause.Cause;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The messages of one transaction, kept until its commit. */
final class TransactionBuffer implements TransactionSynchronization {
    private enum Phase {
        OPEN,
        WRITTEN,
        OVER
    }

    private final TransactionExecution transaction;
    private final ConnectionHolder connection;
    private final MessageWriter writer;
    private final Wakeups wakeups;
    private final Spool spool = new Spool();
    private final Map<Object, Integer> sizeAtSavepoint = new HashMap<>();
    private final Set<String> destinations = new HashSet<>();
    // Such a transaction commits each time that its handler runs, and its messages get the same ids each time.
    private final boolean beganInHandler = Cause.current() != null;
    private int written;
    private Phase phase = Phase.OPEN;

    TransactionBuffer(
            TransactionExecution transaction, ConnectionHolder connection, MessageWriter writer, Wakeups wakeups) {
        this.transaction = transaction;
        this.connection = connection;
        this.writer = writer;
        this.wakeups = wakeups;
    }

    void add(NewMessage message) {
        switch (phase) {
            case OPEN -> spool.add(message);
            // From an entity listener, in the flush that JPA makes as it commits.
            case WRITTEN -> writer.write(List.of(message));
            case OVER -> throw Transactions.noTransaction(message);
        }
        destinations.add(message.destination());
    }

    List<UUID> ids() {
        List<UUID> ids = new ArrayList<>();
        spool.forEachChunk(0, chunk -> chunk.forEach(message -> ids.add(message.id())));
        return ids;
    }

    @SuppressWarnings("ReferenceEquality")
    void writeBefore(TransactionExecution committing) {
        if (committing != transaction) {
            return;
        }
        if (spool.size() > written && transaction instanceof TransactionStatus status) {
            // Rows must draw their positions after JPA has taken its locks.
            status.flush();
        }
        phase = Phase.WRITTEN;
        write();
    }

    // A rollback to a savepoint would take with it the rows of messages that were sent before that savepoint.
    void writeEarly() {
        if (sizeAtSavepoint.isEmpty()) {
            write();
        }
    }

    private void write() {
        spool.forEachChunk(written, beganInHandler ? writer::writeEach : writer::write);
        written = spool.size();
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void savepoint(Object savepoint) {
        sizeAtSavepoint.put(savepoint, spool.size());
    }

    @Override
    public void savepointRollback(Object savepoint) {
        spool.dropFrom(sizeAtSavepoint.getOrDefault(savepoint, 0));
    }

    @Override
    public void afterCommit() {
        phase = Phase.OVER;
        destinations.forEach(wakeups::wake);
    }

    @Override
    public void afterCompletion(int status) {
        TransactionSynchronizationManager.unbindResourceIfPossible(connection);
        spool.close();
    }
}
