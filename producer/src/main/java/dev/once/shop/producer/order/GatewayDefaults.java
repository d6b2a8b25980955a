package dev.once.shop.producer.order;

import java.util.Map;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** A gateway deduplicates by our message id. Said in a properties file, that would declare a gateway that has no URL. */
final class GatewayDefaults implements EnvironmentPostProcessor {
    static final String URL = "once.destinations.gateway.url";

    @Override
    public void postProcessEnvironment(ConfigurableEnvironment environment, SpringApplication application) {
        if (environment.containsProperty(URL)) {
            Map<String, Object> defaults = Map.of("once.destinations.gateway.deduplicates", true);
            environment.getPropertySources().addLast(new MapPropertySource("gateway defaults", defaults));
        }
    }
}
