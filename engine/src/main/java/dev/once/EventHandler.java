package dev.once;

/**
 * Applies one event inside the consumer's Spring transaction.
 *
 * <p>It may run more than once for an event, and its writes commit once. Anything outside the database belongs in the
 * outbox. If it throws, its writes roll back and the event is parked: as {@code waiting} for {@link NotYet}, and as
 * {@code failed} otherwise. A failure of the surroundings, such as a lost connection, is retried instead.
 */
@FunctionalInterface
public interface EventHandler<T> {
    void handle(Event<T> event) throws Exception;
}
