package dev.once.console.applied;

import dev.once.console.filter.Filter;
import dev.once.console.host.Host;
import dev.once.console.web.Csv;
import dev.once.console.web.Endpoints;
import dev.once.console.web.Exchange;
import dev.once.console.web.Routes;
import java.io.IOException;
import java.util.List;

/** The events that were applied: the latest, or all as an export. */
public final class AppliedEndpoints implements Endpoints {
    private static final List<String> OPTIONS = List.of("consumer", "type", "key", "since", "until");
    private static final String IN_LEDGER = "select from once.origin where consumer = ? limit 1";

    record Listing(List<LedgerScan.Event> events, boolean more) {}

    private final Host host;

    public AppliedEndpoints(Host host) {
        this.host = host;
    }

    @Override
    public void addTo(Routes routes) {
        routes.get("api/applied", this::latest);
        routes.get("api/applied.csv", this::export);
    }

    private void latest(Exchange exchange) throws IOException {
        int limit = exchange.limit();
        List<LedgerScan.Event> events = scan(exchange).latest(limit + 1);
        exchange.json(new Listing(events.stream().limit(limit).toList(), events.size() > limit));
    }

    private void export(Exchange exchange) throws IOException {
        LedgerScan scan = scan(exchange);
        Csv<LedgerScan.Event> csv = exchange.csv("applied", LedgerScan.Event.class);
        scan.forEach(csv::row);
        csv.end();
    }

    private LedgerScan scan(Exchange exchange) {
        Filter filter = exchange.filter().allowing(OPTIONS);
        // The ledger also has names that are no running consumer's: those of Ledger.once, and of retired consumers.
        for (String name : filter.all("consumer")) {
            if (host.query(IN_LEDGER, (row, n) -> n, name).isEmpty()) {
                host.consumers().named(name);
            }
        }
        return new LedgerScan(host, filter);
    }
}
