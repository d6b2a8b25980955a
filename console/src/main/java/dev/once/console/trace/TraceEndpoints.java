package dev.once.console.trace;

import dev.once.console.filter.CommandLine;
import dev.once.console.filter.Filter;
import dev.once.console.host.Host;
import dev.once.console.web.Endpoints;
import dev.once.console.web.Routes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The story of an event id, an idempotency key, a message id or a parked row. */
public final class TraceEndpoints implements Endpoints {
    private static final List<String> OPTIONS = List.of("id", "row");

    record Page(@Nullable String asked, boolean searched, Story.Timeline timeline, String command) {}

    private final Host host;

    public TraceEndpoints(Host host) {
        this.host = host;
    }

    @Override
    public void addTo(Routes routes) {
        routes.get("api/trace", exchange -> exchange.json(timeline(exchange.filter())));
        routes.get("trace", exchange -> {
            Filter filter = exchange.filter();
            exchange.page(
                    "trace",
                    "Trace",
                    new Page(
                            filter.get("id"),
                            !filter.isEmpty(),
                            timeline(filter),
                            CommandLine.of("trace", filter, false)));
        });
    }

    private Story.Timeline timeline(Filter filter) {
        Story story = new Story(host);
        filter.allowing(OPTIONS).numbers("row").forEach(story::followRow);
        filter.all("id").forEach(story::follow);
        return story.timeline();
    }
}
