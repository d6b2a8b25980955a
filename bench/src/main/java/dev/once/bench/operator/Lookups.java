package dev.once.bench.operator;

import static dev.once.bench.operator.Stopwatch.timed;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.bench.Bench;
import dev.once.bench.Comparison;
import dev.once.bench.Contender;
import dev.once.bench.Workload;
import dev.once.bench.consume.LargeLedger;
import dev.once.bench.drain.Feed;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Status, trace, each page and the commands, with 20 million events in the ledger and 100,000 parked. */
public final class Lookups implements Workload {
    private static final int PARKED = 100_000;

    @Override
    public String name() {
        return "console";
    }

    @Override
    public Map<String, String> postgresSettings() {
        return new LargeLedger().postgresSettings();
    }

    @Override
    public void run(Bench bench) throws Exception {
        try (Operated shop = new Operated(bench, LargeLedger.withRandomKeys(bench))) {
            shop.jdbc.execute(
                    "insert into once.origin (id, digest, consumer, source) overriding system value values (0, '', 'likes', '')");
            shop.publishEntries("stock", IntStream.range(0, bench.size(PARKED)).mapToObj(Lookups::malformed));
            shop.publishEntries("stock", IntStream.of(1, 2).mapToObj(quantity -> received("twice", -1, quantity + "")));
            shop.awaitDrained();
            shop.jdbc.execute("vacuum analyze once.parked_event");

            Map<String, String> paths = new LinkedHashMap<>();
            paths.put("status", "api/status");
            paths.put("trace", "api/trace?id=e-7");
            paths.put("trace-conflict", "api/trace?id=twice");
            paths.put("applied", "api/applied");
            paths.put("overview-page", "");
            paths.put("trace-page", "trace?id=e-7");
            paths.put("preview-page", "preview-redrive?all=true");
            paths.put("filtered-page", "parked?key=7");
            List.of("parked", "deliveries", "jobs", "audit").forEach(page -> paths.put(page + "-page", page));
            Comparison lookups = bench.compare(
                    name(),
                    "ms",
                    paths.entrySet().stream()
                            .map(path -> timed(path.getKey(), () -> shop.get(path.getValue())))
                            .toArray(Contender[]::new));
            paths.keySet().forEach(lookup -> lookups.atMost(lookup, 200));

            bench.compare(
                            "console, commands",
                            "ms",
                            command(shop, "status"),
                            command(shop, "parked"),
                            command(shop, "trace", "e-7"))
                    .atMost("status", 1200)
                    .note("From starting bin/once to its exit.");
        }
    }

    private static Contender command(Operated shop, String... words) {
        return timed(words[0], () -> shop.command(words));
    }

    private static Feed.Entry malformed(int number) {
        return received(
                "e-" + number,
                number,
                List.of(number + ".5", "-" + number, "null", "\"many\"").get(number % 4));
    }

    private static Feed.Entry received(String id, int product, String quantity) {
        String event = """
                {"eventId":"%s","type":"stock.received","productId":%d,"quantity":%s}""".formatted(id, product, quantity);
        return new Feed.Entry(Integer.toString(product), event.getBytes(UTF_8), List.of());
    }
}
