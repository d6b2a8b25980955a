package dev.once.internal.definition;

import dev.once.BatchHandler;
import dev.once.EventConsumer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an application declared through {@link EventConsumer.Builder}. */
public record ConsumerDefinition(
        String name,
        List<String> topics,
        Map<String, Class<?>> types,
        Map<String, String> aliases,
        BatchHandler<Object> handler,
        boolean ordered,
        List<Class<? extends Exception>> retried,
        List<String> projectedTables,
        @Nullable Decoder<?> decoder)
        implements EventConsumer {

    public ConsumerDefinition withHandler(BatchHandler<Object> other) {
        return new ConsumerDefinition(name, topics, types, aliases, other, ordered, retried, projectedTables, decoder);
    }
}
