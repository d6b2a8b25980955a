package dev.once.console.status;

import dev.once.console.filter.Filter;
import dev.once.console.host.Host;
import dev.once.console.job.Job;
import dev.once.console.job.Jobs;
import dev.once.console.web.Endpoints;
import dev.once.console.web.Exchange;
import dev.once.console.web.Routes;
import dev.once.internal.database.Failures;
import dev.once.internal.inbox.RunningConsumer;
import dev.once.internal.outbox.DestinationStatus;
import dev.once.internal.position.Trouble;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;

/** How the service stands. It answers while the database is away too, with what this instance knows. */
public final class StatusEndpoints implements Endpoints {
    private static final String PARKED =
            "select reason, count(*) from once.parked_event where consumer = ? group by reason";

    record Names(String service, List<String> consumers, List<String> destinations) {}

    /** A {@code problem} is why the counts are missing. */
    record Status(
            String service,
            List<ConsumerView> consumers,
            List<DestinationView> destinations,
            List<Job> jobs,
            @Nullable String problem) {

        List<String> troubles() {
            return Stream.of(
                            Stream.ofNullable(problem),
                            consumers.stream().flatMap(consumer -> consumer.troubles().stream()),
                            destinations.stream().flatMap(destination -> destination.troubles().stream()))
                    .flatMap(messages -> messages)
                    .toList();
        }

        long parked() {
            return consumers.stream().mapToLong(ConsumerView::parked).sum();
        }

        boolean calm() {
            return troubles().isEmpty() && parked() == 0;
        }
    }

    record Overview(Status status, List<Chart> charts, List<Chart.Series> legend, boolean live) {}

    private final Host host;
    private final Activity activity;

    public StatusEndpoints(Host host) {
        this.host = host;
        this.activity = new Activity(host);
    }

    @Override
    public void addTo(Routes routes) {
        routes.get("api/service", exchange -> exchange.json(names()));
        routes.get("api/status", exchange -> exchange.json(status()));
        routes.get("", this::overview);
    }

    private Names names() {
        return new Names(
                host.name(),
                host.consumerNames(Filter.NONE),
                host.deliveries().status().stream().map(DestinationStatus::name).toList());
    }

    private Status status() {
        List<RunningConsumer> consumers = host.consumers().all();
        String why = "";
        if (consumers.stream()
                .flatMap(consumer -> consumer.troubles().stream())
                .noneMatch(trouble -> trouble.kind() == Trouble.Kind.DATABASE)) {
            try {
                return new Status(
                        host.name(),
                        consumers.stream().map(this::view).toList(),
                        host.deliveries().status().stream()
                                .map(DestinationView::of)
                                .toList(),
                        new Jobs(host).open(),
                        null);
            } catch (DataAccessException | TransactionException e) {
                why = " (" + Failures.name(e) + ")";
            }
        }
        return new Status(
                host.name(),
                consumers.stream()
                        .map(consumer -> ConsumerView.of(
                                consumer,
                                consumer.troubles(),
                                List.of(),
                                Map.of("all", consumer.parked().rows())))
                        .toList(),
                List.of(),
                List.of(),
                "The database does not answer" + why + ". These are the last figures that this instance has.");
    }

    private ConsumerView view(RunningConsumer consumer) {
        String name = consumer.definition().name();
        Map<String, Long> parked = new TreeMap<>();
        host.query(PARKED, (row, n) -> Map.entry(row.getString(1), row.getLong(2)), name)
                .forEach(count -> parked.put(count.getKey(), count.getValue()));
        return ConsumerView.of(consumer, consumer.troublesEverywhere(), activity.lastHour(name), parked);
    }

    private void overview(Exchange exchange) throws IOException {
        Status status = status();
        List<Chart.Series> series = new ArrayList<>();
        for (String name : status.problem() == null ? host.consumerNames(Filter.NONE) : List.<String>of()) {
            series.add(Chart.Series.numbered(series.size(), name, activity.lastHour(name)));
        }
        List<Chart> charts = series.isEmpty()
                ? List.of()
                : List.of(
                        Chart.of(
                                "Throughput",
                                "applied a minute",
                                series,
                                minute -> minute.counts().applied()),
                        Chart.of(
                                "Duplicates",
                                "absorbed a minute",
                                series,
                                minute -> minute.counts().duplicate()),
                        Chart.of("Lag", "records behind", series, Activity.Minute::lag));
        boolean live = exchange.parameter("live") != null;
        if (live) {
            exchange.refreshIn(5);
        }
        exchange.page("overview", "Overview", new Overview(status, charts, series, live));
    }
}
