package dev.once.internal.definition;

import dev.once.BatchHandler;
import dev.once.Event;
import dev.once.EventHandler;
import dev.once.Outcome;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One-event handlers in the shape of a batch handler. There is nothing to load or store, since each writes as it goes. */
public record OneAtATime(Map<String, EventHandler<?>> handlers)
        implements BatchHandler<Object>, BatchHandler.Fold<Object> {

    @Override
    public Fold<Object> load(List<Event<Object>> events) {
        return this;
    }

    // The cast holds because an event's data is bound to the class that its type was declared with.
    @Override
    @SuppressWarnings("unchecked")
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
}
