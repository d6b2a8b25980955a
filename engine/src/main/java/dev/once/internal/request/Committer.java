package dev.once.internal.request;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;

/**
 * Commits a transaction with one last statement, sending both in one round trip where nothing can come between them.
 * That holds for the last listener of a plain JDBC manager, whose own commit then finds nothing to do. JPA still flushes
 * after its listeners, and a subclass may do anything, so for those the statement goes first and by itself.
 */
final class Committer implements SmartInitializingSingleton {
    private static final Set<Class<?>> PLAIN = Set.of(JdbcTransactionManager.class, DataSourceTransactionManager.class);
    private static final ThreadLocal<@Nullable Due> DUE = new ThreadLocal<>();

    private final PlatformTransactionManager transactions;

    // Not the bean itself, which Boot would add to every transaction manager.
    private final TransactionExecutionListener listener = new TransactionExecutionListener() {
        @Override
        public void beforeCommit(TransactionExecution transaction) {
            runDue(transaction);
        }
    };

    interface LastStatement {
        void run(boolean andCommit);
    }

    private record Due(TransactionStatus transaction, LastStatement statement) {}

    Committer(PlatformTransactionManager transactions) {
        this.transactions = transactions;
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (PLAIN.contains(transactions.getClass())) {
            ((ConfigurableTransactionManager) transactions).addListener(listener);
        }
    }

    void commit(TransactionStatus transaction, LastStatement statement) {
        if (isLastListener()) {
            DUE.set(new Due(transaction, statement));
        } else {
            statement.run(false);
        }
        try {
            transactions.commit(transaction);
        } finally {
            DUE.remove();
        }
    }

    private static void runDue(TransactionExecution transaction) {
        Due now = DUE.get();
        // A callback of this commit may run transactions of its own.
        if (now != null && now.transaction().equals(transaction)) {
            now.statement().run(true);
        }
    }

    boolean isLastListener() {
        TransactionExecutionListener last = null;
        if (transactions instanceof ConfigurableTransactionManager manager) {
            for (TransactionExecutionListener each : manager.getTransactionExecutionListeners()) {
                last = each;
            }
        }
        return listener.equals(last);
    }
}
