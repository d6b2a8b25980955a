package dev.once.internal.outbox;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;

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

    /** Boot ignores a setting that it does not know, and its strict mode would print the value. */
    static void refuseMisspelt(Binder binder) {
        try {
            binder.bind(
                    "once.destinations",
                    Bindable.mapOf(String.class, DestinationSettings.class),
                    new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()));
        } catch (BindException e) {
            if (e.getCause() instanceof UnboundConfigurationPropertiesException unbound) {
                throw new IllegalStateException(unbound.getUnboundProperties().stream()
                                .map(property -> property.getName().toString())
                                .collect(Collectors.joining(", "))
                        + " is not a setting. A destination has topic, url, secret, deduplicates, headers, rate,"
                        + " concurrency, timeout and retention");
            }
            throw e;
        }
    }

    @Override
    public String toString() {
        return topic == null ? "an HTTP destination" : "topic " + topic;
    }
}
