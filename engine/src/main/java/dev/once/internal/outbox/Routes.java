package dev.once.internal.outbox;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** The configured destinations, and the name under which this service sends to them. */
final class Routes {
    private final Map<String, Route> byName = new LinkedHashMap<>();
    private final String source;

    Routes(OutboxProperties properties, String applicationName) {
        new TreeMap<>(properties.destinations())
                .forEach((name, settings) -> byName.put(name, new RouteCheck(name, settings).route()));
        List.copyOf(byName.keySet()).stream()
                .filter(name -> !name.equals(asInEnvironment(name)))
                .forEach(name -> byName.remove(asInEnvironment(name)));
        source = asUriReference(properties.source().isBlank() ? applicationName : properties.source());
        // With a default, two services would derive the same id from one event, and a receiver would drop a message.
        Assert.state(
                byName.isEmpty() || !source.isEmpty(),
                "The outbox needs a name for this service, as the source of its messages and a part of their ids."
                        + " Set spring.application.name or once.source.");
    }

    private static String asUriReference(String name) {
        try {
            return new URI(name.strip()).toASCIIString();
        } catch (URISyntaxException e) {
            return URLEncoder.encode(name.strip(), StandardCharsets.UTF_8);
        }
    }

    /** The variable {@code ONCE_DESTINATIONS_ORDERRESULTS_TOPIC} means the destination {@code order-results}. */
    private static String asInEnvironment(String name) {
        return name.replace("-", "").toLowerCase(Locale.ROOT);
    }

    private @Nullable Route find(String name) {
        Route route = byName.get(name);
        return route == null ? byName.get(asInEnvironment(name)) : route;
    }

    String source() {
        return source;
    }

    boolean has(String name) {
        return find(name) != null;
    }

    Route get(String name) {
        Route route = find(name);
        if (route == null) {
            throw new IllegalArgumentException(
                    "Destination %s is not configured; those that are: %s. Set once.destinations.%s.topic or .url."
                            .formatted(name, byName.keySet(), name));
        }
        return route;
    }

    Collection<Route> all() {
        return byName.values();
    }
}
