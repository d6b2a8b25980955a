package dev.once.internal.outbox;

import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Gives each transaction on the data source a buffer, and writes it last of all. A synchronization alone cannot: one that
 * is registered during another's {@code beforeCommit} is never called, and JPA takes its locks after all of them.
 */
final class Transactions implements TransactionExecutionListener {
    private final DataSource dataSource;
    private final MessageWriter writer;
    private final Wakeups wakeups;

    Transactions(DataSource dataSource, MessageWriter writer, Wakeups wakeups) {
        this.dataSource = dataSource;
        this.writer = writer;
        this.wakeups = wakeups;
    }

    void add(NewMessage message) {
        ConnectionHolder connection = connection();
        TransactionBuffer buffer = bufferOf(connection);
        if (buffer != null) {
            buffer.add(message);
            return;
        }
        if (connection == null
                || !TransactionSynchronizationManager.isSynchronizationActive()
                || !TransactionSynchronizationManager.isActualTransactionActive()
                || TransactionSynchronizationManager.isCurrentTransactionReadOnly()
                || writer.commitsEachStatement()) {
            throw noTransaction(message);
        }
        // The transaction's manager is not a bean, so nothing tells when it is about to commit.
        writer.write(List.of(message));
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                wakeups.wake(message.destination());
            }
        });
    }

    void flush() {
        TransactionBuffer buffer = bufferOf(connection());
        if (buffer != null) {
            buffer.writeEarly();
        }
    }

    static IllegalTransactionStateException noTransaction(NewMessage message) {
        return new IllegalTransactionStateException(
                ("A %s message for %s was sent outside an open transaction that can write to the outbox's database."
                                + " Send it from a @Transactional method that is not read-only, before the commit.")
                        .formatted(message.type(), message.destination()));
    }

    @Override
    public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
        ConnectionHolder connection = connection();
        if (failure == null
                && connection != null
                && transaction.isNewTransaction()
                && !transaction.isReadOnly()
                && bufferOf(connection) == null
                && TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionBuffer buffer = new TransactionBuffer(transaction, connection, writer, wakeups);
            // Keyed by the connection, so that REQUIRES_NEW finds its own.
            TransactionSynchronizationManager.bindResource(connection, buffer);
            TransactionSynchronizationManager.registerSynchronization(buffer);
        }
    }

    @Override
    public void beforeCommit(TransactionExecution transaction) {
        TransactionBuffer buffer = bufferOf(connection());
        if (buffer != null) {
            buffer.writeBefore(transaction);
        }
    }

    private @Nullable ConnectionHolder connection() {
        return (ConnectionHolder) TransactionSynchronizationManager.getResource(dataSource);
    }

    private static @Nullable TransactionBuffer bufferOf(@Nullable ConnectionHolder connection) {
        return connection == null
                ? null
                : (TransactionBuffer) TransactionSynchronizationManager.getResource(connection);
    }
}
