package dev.once;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An event that the consumer has not applied before.
 *
 * @param id the publisher's id, unique within {@code source}
 * @param source who published it; empty where its envelope names no one
 * @param type the name under which its handler is registered
 * @param time the envelope's time, or else the record's timestamp
 * @param key the record's Kafka key, read as UTF-8
 * @param partition where the record stands that brought it
 * @param offset its offset there, which tells the later of two records even when one of them is redriven
 * @param data the typed payload
 */
public record Event<T>(
        String id,
        String source,
        String type,
        Instant time,
        @Nullable String key,
        int partition,
        long offset,
        T data) {}
