package dev.once;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Sends messages to the topics and partners under {@code once.destinations}, as part of a database transaction. */
public interface Outbox {

    /**
     * Adds a message to the current Spring transaction. If that commits, the message is delivered, under the same id and
     * with the time of this call on every attempt. If it rolls back, also to a savepoint, the message never existed.
     *
     * <p>Messages of one destination and key keep their order within a transaction, and across transactions that did not
     * overlap or that locked a common row.
     *
     * @param type the CloudEvents type, such as {@code invoice.settled}
     * @param key what the message is ordered by, and its Kafka key; null for no order
     * @param data written as JSON at once, up to 8 MiB
     * @return the message's id, which in an event's handler is derived from that event
     * @throws IllegalArgumentException if the destination is not configured, or the message cannot be stored
     * @throws org.springframework.transaction.IllegalTransactionStateException without a transaction that can write
     */
    default UUID send(String destination, String type, @Nullable String key, Object data) {
        return sendToEach(List.of(destination), type, key, data).get(0);
    }

    /** Like a {@link #send} to each destination in turn, but the data is written as JSON once. It returns their ids. */
    List<UUID> sendToEach(List<String> destinations, String type, @Nullable String key, Object data);

    /**
     * Writes the current transaction's messages now instead of just before its commit, for a caller that is about to take
     * a contended lock. Their order is then fixed only by the locks that it holds already. After a savepoint it does
     * nothing.
     */
    void flush();

    /** Whether this destination is configured. */
    boolean has(String destination);
}
