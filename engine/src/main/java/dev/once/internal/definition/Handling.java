package dev.once.internal.definition;

import dev.once.BatchHandler;
import dev.once.Event;
import dev.once.EventHandler;
import dev.once.Outcome;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Map;
import java.util.Objects;

/** Gives both forms of handler one shape. The casts hold because an event's data is bound to its type's class. */
@SuppressWarnings("unchecked")
public final class Handling {

    private Handling() {}

    public static BatchHandler<Object> inBatches(BatchHandler<?> handler) {
        return (BatchHandler<Object>) handler;
    }

    /** A fold with nothing to load or store, since each handler writes as it goes. */
    public static BatchHandler<Object> oneAtATime(Map<String, EventHandler<?>> handlers) {
        BatchHandler.Fold<Object> fold = new BatchHandler.Fold<>() {
            @Override
            public Outcome apply(Event<Object> event) {
                try {
                    ((EventHandler<Object>) Objects.requireNonNull(handlers.get(event.type()))).handle(event);
                    return Outcome.APPLIED;
                } catch (RuntimeException e) {
                    throw e;
                } catch (Exception e) {
                    throw new UndeclaredThrowableException(e);
                }
            }

            @Override
            public void store() {}
        };
        return events -> fold;
    }
}
