package dev.once;

import dev.once.internal.definition.ConsumerDefinition;
import dev.once.internal.definition.Decoder;
import dev.once.internal.definition.OneAtATime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * Reads Kafka topics and commits the effect of each event once. Declare one as a bean; its settings are under
 * {@code once.consumers.NAME}.
 */
public interface EventConsumer {

    String name();

    /** The name is part of each event's identity in the ledger: under a new name, every event is new. */
    static Builder named(String name) {
        return new Builder(name);
    }

    /** Describes a consumer. It takes either a handler for each type, or one batch handler for all of them. */
    final class Builder {
        private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9-]{0,62}");

        private final String name;
        private final List<String> topics = new ArrayList<>();
        private final Map<String, Class<?>> types = new HashMap<>();
        private final Map<String, String> aliases = new HashMap<>();
        private final Map<String, EventHandler<?>> handlers = new HashMap<>();
        private final List<Class<? extends Exception>> retried = new ArrayList<>();
        private final List<String> projectedTables = new ArrayList<>();
        private @Nullable BatchHandler<Object> batchHandler;
        private @Nullable Decoder<?> decoder;
        private boolean ordered = true;

        private Builder(String name) {
            Assert.isTrue(
                    NAME.matcher(name).matches(),
                    () -> "A consumer's name is up to 63 lower-case letters, digits and hyphens, not '" + name + "'");
            this.name = name;
        }

        public Builder topics(String... names) {
            topics.addAll(List.of(names));
            return this;
        }

        /** Handles the events of one type, one at a time. */
        public <T> Builder on(String type, Class<T> data, EventHandler<T> handler) {
            declare(type, data);
            handlers.put(type, handler);
            return this;
        }

        /** Handles the events of all these types together, in order, a batch at a time. */
        @SuppressWarnings("unchecked")
        public <T> Builder onBatch(Map<String, Class<? extends T>> dataByType, BatchHandler<T> handler) {
            Assert.state(batchHandler == null, () -> "Consumer " + name + " has a batch handler already");
            dataByType.forEach(this::declare);
            batchHandler = (BatchHandler<Object>) handler;
            return this;
        }

        /** Reads another name, such as the class in a {@code __TypeId__} header, as this type. */
        public Builder alias(String otherName, String type) {
            aliases.put(otherName, type);
            return this;
        }

        /** Declares that the order of a key's events does not matter, so a parked event holds no others. */
        public Builder unordered() {
            ordered = false;
            return this;
        }

        /** Treats this exception as a failure of the surroundings: the event is retried for ever, and never parked. */
        public Builder retryOn(Class<? extends Exception> failure) {
            retried.add(failure);
            return this;
        }

        /** Declares that the consumer alone writes these tables and sends nothing, so they can be rebuilt. */
        public Builder projection(String... tables) {
            projectedTables.addAll(List.of(tables));
            return this;
        }

        /**
         * Reads values that are not JSON, such as Avro or Protobuf. {@code toJson} shows a value as JSON, from which the
         * envelope and the fingerprint are read. A handler gets the value itself if it asks for its class. The
         * deserializer must be configured, and safe for several threads.
         */
        public <V> Builder deserializer(Deserializer<V> deserializer, Function<? super V, String> toJson) {
            decoder = new Decoder<>(deserializer, toJson);
            return this;
        }

        public EventConsumer build() {
            Assert.state(!topics.isEmpty(), () -> "Consumer " + name + " has no topic");
            Assert.state(
                    handlers.isEmpty() != (batchHandler == null),
                    () -> "Consumer " + name + " needs either on(...) handlers or one onBatch(...) handler");
            aliases.forEach((otherName, type) -> Assert.state(
                    types.containsKey(type), () -> "Consumer " + name + " has an alias for unhandled type " + type));
            return new ConsumerDefinition(
                    name,
                    List.copyOf(topics),
                    Map.copyOf(types),
                    Map.copyOf(aliases),
                    batchHandler == null ? new OneAtATime(Map.copyOf(handlers)) : batchHandler,
                    ordered,
                    List.copyOf(retried),
                    List.copyOf(projectedTables),
                    decoder);
        }

        private void declare(String type, Class<?> data) {
            Assert.state(types.put(type, data) == null, () -> "Consumer " + name + " handles " + type + " twice");
        }
    }
}
