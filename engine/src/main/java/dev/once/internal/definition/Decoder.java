package dev.once.internal.definition;

import java.util.function.Function;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;

/** Reads record values that are not JSON. */
public record Decoder<V>(Deserializer<V> deserializer, Function<? super V, String> toJson) {

    /** A value, and the same as JSON. */
    public record Decoded(Object value, String json) {}

    public Decoded decode(String topic, Headers headers, byte[] bytes) {
        V value = deserializer.deserialize(topic, headers, bytes);
        if (value == null) {
            throw new IllegalArgumentException("the deserializer gave null");
        }
        return new Decoded(value, toJson.apply(value));
    }
}
