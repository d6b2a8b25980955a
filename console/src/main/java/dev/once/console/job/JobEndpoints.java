package dev.once.console.job;

import dev.once.console.filter.Filter;
import dev.once.console.host.Host;
import dev.once.console.web.Endpoints;
import dev.once.console.web.Exchange;
import dev.once.console.web.Link;
import dev.once.console.web.Routes;
import java.util.List;
import java.util.Objects;

/** Jobs: their list, their progress, and cancelling one. */
public final class JobEndpoints implements Endpoints {

    record Listing(List<Job> jobs) {}

    record Page(List<Job> jobs, List<String> consumers, List<String> projections) {}

    private final Host host;
    private final Jobs jobs;

    public JobEndpoints(Host host) {
        this.host = host;
        this.jobs = new Jobs(host);
    }

    @Override
    public void addTo(Routes routes) {
        routes.get("api/jobs", exchange -> exchange.json(new Listing(jobs.latest(exchange.limit()))));
        routes.get("api/job", exchange -> exchange.json(jobs.find(id(exchange))));
        routes.post("api/cancel", exchange -> exchange.json(jobs.cancel(id(exchange), exchange.actor())));
        routes.get("jobs", exchange -> exchange.page("jobs", "Jobs", page(exchange.limit())));
        routes.get("job", exchange -> {
            Job job = jobs.find(id(exchange));
            if (job.open()) {
                exchange.refreshIn(job.done() == 0 ? 1 : 3);
            }
            exchange.page("job", "Job " + job.id(), job);
        });
        routes.post(
                "cancel",
                exchange -> exchange.redirect(Link.href(
                        "job",
                        "job",
                        jobs.cancel(id(exchange), exchange.actor()).id())));
    }

    private Page page(int limit) {
        return new Page(
                jobs.latest(limit),
                host.consumerNames(Filter.NONE),
                host.consumers().all().stream()
                        .filter(consumer ->
                                !consumer.definition().projectedTables().isEmpty())
                        .map(consumer -> consumer.definition().name())
                        .toList());
    }

    private static String id(Exchange exchange) {
        return Objects.requireNonNullElse(exchange.parameter("job"), "");
    }
}
