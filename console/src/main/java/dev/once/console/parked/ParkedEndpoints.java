package dev.once.console.parked;

import dev.once.console.filter.Filter;
import dev.once.console.host.Host;
import dev.once.console.parked.ParkedEvents.Event;
import dev.once.console.parked.ParkedEvents.Group;
import dev.once.console.web.Csv;
import dev.once.console.web.Endpoints;
import dev.once.console.web.Exchange;
import dev.once.console.web.FilterForm;
import dev.once.console.web.Link;
import dev.once.console.web.Routes;
import dev.once.internal.parking.Reason;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parked events, grouped by cause and one by one. */
public final class ParkedEndpoints implements Endpoints {
    private static final int EXPORT_STEP = 5_000;

    record Listing(
            long total,
            List<Group> groups,
            List<Event> events,
            List<String> advice,
            @Nullable String next) {}

    record GroupRow(Group group, String href, List<Link> actions) {}

    record Page(
            Listing listing,
            FilterForm form,
            List<GroupRow> rows,
            List<Link> bulk,
            String export,
            @Nullable String more) {}

    private final Host host;
    private final ParkedEvents parked;

    public ParkedEndpoints(Host host) {
        this.host = host;
        this.parked = new ParkedEvents(host);
    }

    @Override
    public void addTo(Routes routes) {
        routes.get("api/parked", exchange -> exchange.json(list(exchange)));
        routes.get("api/parked.csv", this::export);
        routes.get("parked", this::page);
        routes.get("parked.csv", this::export);
    }

    private Listing list(Exchange exchange) {
        Filter filter = exchange.filter().allowing(ParkedEvents.OPTIONS);
        String after = exchange.parameter("after");
        int limit = exchange.limit();
        ParkedEvents.Groups groups = parked.groups(filter);
        List<Event> events = parked.page(filter, after == null ? 0 : Filter.number("after", after), limit + 1);
        return new Listing(
                groups.total(),
                groups.groups(),
                events.stream().limit(limit).toList(),
                reasons(groups.groups()).stream().map(Remedies::advice).toList(),
                events.size() > limit ? Long.toString(events.get(limit - 1).row()) : null);
    }

    private void page(Exchange exchange) throws IOException {
        Filter filter = exchange.filter();
        Listing listing = list(exchange);
        FilterForm form = FilterForm.of(
                "parked",
                filter,
                FilterForm.select(filter, "consumer", "All", host.consumerNames(Filter.NONE)),
                FilterForm.select(
                        filter,
                        "reason",
                        "All",
                        Arrays.stream(Reason.values()).map(Reason::label).toList()));
        exchange.page(
                "parked",
                "Parked events",
                new Page(
                        listing,
                        form,
                        listing.groups().stream()
                                .map(group -> row(group, filter))
                                .toList(),
                        Remedies.links(
                                reasons(listing.groups()), filter.isEmpty() ? filter.and("all", "true") : filter),
                        Link.href("parked.csv", filter),
                        listing.next() == null ? null : Link.href("parked", filter.with("after", listing.next()))));
    }

    private static GroupRow row(Group group, Filter filter) {
        Filter narrowed = filter.with("consumer", group.consumer())
                .with("reason", group.reason())
                .with("type", group.type())
                .with("cause", group.cause());
        return new GroupRow(group, Link.href("parked", narrowed), Remedies.links(List.of(group.reason()), narrowed));
    }

    private static List<String> reasons(List<Group> groups) {
        return groups.stream().map(Group::reason).distinct().toList();
    }

    private void export(Exchange exchange) throws IOException {
        Filter filter = exchange.filter().allowing(ParkedEvents.OPTIONS);
        List<Event> events = parked.page(filter, 0, EXPORT_STEP);
        Csv<Event> csv = exchange.csv("parked", Event.class);
        while (!events.isEmpty()) {
            events.forEach(csv::row);
            events = parked.page(filter, events.get(events.size() - 1).row(), EXPORT_STEP);
        }
        csv.end();
    }
}
