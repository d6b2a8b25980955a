package dev.once.internal.outbox;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code once.destinations.NAME}, as they were written. Those that may hold a secret are bound as
 * text, since Boot prints a value that it cannot convert.
 *
 * @param topic the Kafka topic; give either this or a URL
 * @param url where messages are posted
 * @param secret the Standard Webhooks key, or two while rotating
 * @param deduplicates whether the receiver ignores an id that it has seen, so that a message in doubt may be sent again
 * @param headers added to every request or record
 * @param rate the most messages a second, over all instances
 * @param concurrency the most requests in flight, over all instances
 * @param timeout how long an attempt may take
 * @param retention how long delivered rows are kept
 */
record DestinationSettings(
        @Nullable String topic,
        @Nullable String url,
        @DefaultValue List<String> secret,
        @Nullable Boolean deduplicates,
        @DefaultValue Map<String, String> headers,
        @Nullable Double rate,
        @Nullable Integer concurrency,
        @DefaultValue("10s") Duration timeout,
        @Nullable Duration retention) {

    @Override
    public String toString() {
        return topic == null ? "an HTTP destination" : "topic " + topic;
    }
}
