package dev.once.bench.operator;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Workload;
import dev.once.bench.drain.Feed;
import dev.once.cli.demo.SampleEvents;
import dev.once.cli.demo.ShopModel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** Whether the tables that are updated or pruned level off under steady traffic, with default autovacuum. */
public final class Bloat implements Workload {
    private static final int SECONDS = 240;
    private static final int SAMPLES = 8;
    private static final String RETENTION = "30s";
    private static final List<String> TABLES = List.of(
            "once.processed_event",
            "once.outbox",
            "once.checkpoint",
            "once.destination",
            "once.parked_event",
            "stock",
            "like_count");

    @Override
    public String name() {
        return "bloat";
    }

    @Override
    public void run(Bench bench) throws Exception {
        Map<String, List<Long>> sizes = sample(bench);
        for (var table : sizes.entrySet()) {
            List<Long> kib = table.getValue();
            bench.compare(
                            name() + ", " + table.getKey().replace("once.", ""),
                            "KiB",
                            new Contender("half-time", warmUp -> kib.get(SAMPLES / 2 - 1)),
                            new Contender("end", warmUp -> kib.get(SAMPLES - 1)))
                    .note("One run of %d s, sampled evenly: %s".formatted(bench.size(SECONDS), kib));
        }
    }

    private static Map<String, List<Long>> sample(Bench bench) throws Exception {
        SampleEvents usual = SampleEvents.seeded(bench.options().seed).withEarly(0.02);
        SampleEvents samples = usual.withSize(bench.options().products, usual.users());
        ShopModel model = new ShopModel();
        Map<String, List<Long>> sizes = new LinkedHashMap<>();
        try (Operated shop = new Operated(
                bench,
                bench.stack().freshDatabase(),
                "--once.consumers.likes.retention=" + RETENTION,
                "--once.consumers.orders.retention=" + RETENTION)) {
            shop.stockUp(samples, model);
            try (SteadyTraffic traffic = new SteadyTraffic(bench.stack(), samples, model)) {
                for (int sample = 1; sample <= SAMPLES; sample++) {
                    shop.published(traffic.publishUntil(1000L * bench.size(SECONDS) * sample / SAMPLES));
                    for (String table : TABLES) {
                        sizes.computeIfAbsent(table, unused -> new ArrayList<>())
                                .add(shop.number("select pg_total_relation_size('" + table + "') / 1024"));
                    }
                }
            }
            shop.awaitDrained();
            shop.awaitZero("select count(*) - " + model.parked() + " from once.parked_event");
            shop.awaitZero("select count(*) from once.outbox");
            shop.expect(model);
            long verdicts = delivered(bench);
            long orders = shop.number("select count(*) from orders");
            Stopwatch.require(verdicts >= orders, verdicts + " messages were delivered for " + orders + " orders");
        }
        return sizes;
    }

    private static long delivered(Bench bench) throws Exception {
        Map<TopicPartition, OffsetSpec> ends = IntStream.range(0, bench.options().partitions)
                .mapToObj(partition -> new TopicPartition(Operated.RESULTS, partition))
                .collect(Collectors.toMap(partition -> partition, partition -> OffsetSpec.latest()));
        try (Admin admin = Feed.admin(bench.stack().bootstrapServers())) {
            return admin.listOffsets(ends).all().get().values().stream()
                    .mapToLong(end -> end.offset())
                    .sum();
        }
    }
}
