package dev.once.console.delivery;

import dev.once.console.delivery.Messages.Group;
import dev.once.console.filter.Filter;
import dev.once.console.host.Host;
import dev.once.console.web.Csv;
import dev.once.console.web.Endpoints;
import dev.once.console.web.Exchange;
import dev.once.console.web.FilterForm;
import dev.once.console.web.Link;
import dev.once.console.web.Routes;
import dev.once.internal.outbox.Delivery;
import dev.once.internal.outbox.DeliveryFilter;
import dev.once.internal.outbox.DeliveryStatus;
import dev.once.internal.outbox.DestinationStatus;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Deliveries, grouped by cause and one by one. */
public final class DeliveryEndpoints implements Endpoints {
    private static final int EXPORT_STEP = 2_000;
    private static final int DATA_IN_A_LIST = 4_000;
    private static final String DATA = "select data from once.outbox where id = ?";

    record Message(
            String service,
            UUID id,
            String destination,
            String status,
            String type,
            @Nullable String key,
            Instant createdAt,
            @Nullable Instant statusAt,
            int attempts,
            @Nullable Integer replyStatus,
            @Nullable String replyBody,
            @Nullable String error,
            String data) {}

    record Listing(
            long total,
            List<Group> groups,
            List<Message> deliveries,
            @Nullable String next) {}

    /** One row for a destination and a status, since that is what its actions cover. */
    record GroupRow(
            String destination,
            String status,
            long messages,
            Instant oldest,
            List<Group> causes,
            String href,
            List<Link> actions) {}

    record Page(
            Listing listing,
            FilterForm form,
            List<GroupRow> rows,
            String export,
            @Nullable String more) {}

    private final Host host;

    public DeliveryEndpoints(Host host) {
        this.host = host;
    }

    @Override
    public void addTo(Routes routes) {
        routes.get("api/deliveries", exchange -> exchange.json(list(exchange)));
        routes.get("api/deliveries.csv", this::export);
        routes.get("deliveries", this::page);
        routes.get("deliveries.csv", this::export);
    }

    private static DeliveryFilter selection(Exchange exchange) {
        return Messages.selection(exchange.filter().allowing(Messages.OPTIONS));
    }

    private Listing list(Exchange exchange) {
        DeliveryFilter selection = selection(exchange);
        int limit = exchange.limit();
        List<Delivery> found = host.deliveries().list(selection, exchange.parameter("after"), limit + 1);
        List<Group> groups = host.deliveries().groups(selection).stream()
                .map(group -> Group.of(host, group))
                .toList();
        return new Listing(
                groups.stream().mapToLong(Group::count).sum(),
                groups,
                found.stream()
                        .limit(limit)
                        .map(delivery -> message(delivery, isCut(delivery) ? delivery.data() + "…" : delivery.data()))
                        .toList(),
                found.size() > limit ? found.get(limit - 1).cursor() : null);
    }

    private void page(Exchange exchange) throws IOException {
        Filter filter = exchange.filter();
        Listing listing = list(exchange);
        List<String> destinations =
                host.deliveries().status().stream().map(DestinationStatus::name).toList();
        List<String> statuses = Arrays.stream(DeliveryStatus.values())
                .map(DeliveryStatus::label)
                .toList();
        exchange.page(
                "deliveries",
                "Deliveries",
                new Page(
                        listing,
                        FilterForm.of(
                                "deliveries",
                                filter,
                                FilterForm.select(filter, "destination", "All", destinations),
                                FilterForm.select(filter, "status", "Undelivered", statuses)),
                        listing.groups().stream()
                                .collect(Collectors.groupingBy(
                                        group -> List.of(group.destination(), group.status()),
                                        LinkedHashMap::new,
                                        Collectors.toList()))
                                .values()
                                .stream()
                                .map(groups -> row(groups, filter))
                                .toList(),
                        Link.href("deliveries.csv", filter),
                        listing.next() == null ? null : Link.href("deliveries", filter.with("after", listing.next()))));
    }

    private static GroupRow row(List<Group> groups, Filter filter) {
        Group group = groups.get(0);
        Filter narrowed = filter.with("destination", group.destination()).with("status", group.status());
        return new GroupRow(
                group.destination(),
                group.status(),
                groups.stream().mapToLong(Group::count).sum(),
                groups.stream().map(Group::oldest).min(Instant::compareTo).orElseThrow(),
                groups.stream().filter(each -> each.cause() != null).limit(10).toList(),
                Link.href("deliveries", narrowed),
                Messages.links(List.of(group.status()), narrowed));
    }

    private static boolean isCut(Delivery delivery) {
        return delivery.data().length() >= DATA_IN_A_LIST;
    }

    private String wholeData(Delivery delivery) {
        List<String> whole =
                isCut(delivery) ? host.query(DATA, (row, n) -> row.getString(1), delivery.id()) : List.of();
        return whole.isEmpty() ? delivery.data() : whole.get(0);
    }

    private Message message(Delivery d, String data) {
        return new Message(
                host.name(),
                d.id(),
                d.destination(),
                d.status().label(),
                d.type(),
                d.key(),
                d.createdAt(),
                d.statusAt(),
                d.attempts(),
                d.replyStatus(),
                d.replyBody(),
                d.error(),
                data);
    }

    private void export(Exchange exchange) throws IOException {
        DeliveryFilter selection = selection(exchange);
        List<Delivery> found = host.deliveries().list(selection, null, EXPORT_STEP);
        Csv<Message> csv = exchange.csv("deliveries", Message.class);
        while (!found.isEmpty()) {
            found.forEach(delivery -> csv.row(message(delivery, wholeData(delivery))));
            found = host.deliveries()
                    .list(selection, found.get(found.size() - 1).cursor(), EXPORT_STEP);
        }
        csv.end();
    }
}
