package dev.once.internal.outbox;

import java.util.List;
import java.util.UUID;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Lets a request record which messages it caused, since a topic's rows do not last. */
public final class SentMessages {

    private SentMessages() {}

    /** The ids of what the current transaction has sent and not rolled back. */
    public static List<UUID> queuedInThisTransaction() {
        for (TransactionSynchronization synchronization : TransactionSynchronizationManager.getSynchronizations()) {
            if (synchronization instanceof TransactionBuffer buffer) {
                return buffer.ids();
            }
        }
        return List.of();
    }
}
