package dev.once.internal.outbox;

import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The outbox's settings.
 *
 * @param source the CloudEvents source of this service's messages; by default {@code spring.application.name}
 * @param destinations the topics and partners, by name
 */
@ConfigurationProperties("once")
record OutboxProperties(
        @DefaultValue("") String source, @DefaultValue Map<String, DestinationSettings> destinations) {}
