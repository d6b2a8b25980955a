package dev.once.bench.operator;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Workload;
import dev.once.bench.drain.Feed;
import dev.once.cli.demo.SampleEvent;
import dev.once.cli.demo.SampleEvents;
import dev.once.shop.model.LikeAdded;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;

/** The time from publishing a like to its commit, at 1,000 a second, while a million records are replayed or rebuilt. */
public final class BesideLiveTraffic implements Workload {
    private static final int RECORDS = 1_000_000;

    // By the ledger's rows, since a rebuild may write the shop's again.
    private static final String P99_MILLIS = """
            select percentile_cont(0.99) within group (order by
                extract(epoch from pg_xact_commit_timestamp(xmin)) * 1000 - split_part(event_id, ':', 2)::bigint)::bigint
            from once.processed_event where event_id like 'live-%d:%%'
            """;

    private long user = 1L << 40;

    @Override
    public String name() {
        return "repair-live";
    }

    @Override
    public Map<String, String> postgresSettings() {
        return Map.of("track_commit_timestamp", "on");
    }

    @Override
    public void run(Bench bench) throws Exception {
        try (Operated shop = new Operated(bench, bench.stack().freshDatabase())) {
            shop.publish("likes", SampleEvents.seeded(bench.options().seed).likes(bench.size(RECORDS)));
            shop.awaitDrained();
            List<String> took = new ArrayList<>();
            bench.compare(name(), "ms, p99", during("replay", bench, shop, took), during("rebuild", bench, shop, took))
                    .atMost("replay", 1000)
                    .note("The jobs took: " + String.join(", ", took) + ".");
        }
    }

    private Contender during(String action, Bench bench, Operated shop, List<String> took) {
        return new Contender(action, warmUp -> {
            long first = user;
            SplittableRandom random = new SplittableRandom(first);
            var job = new FutureTask<>(() -> shop.carryOut(action + "?consumer=likes"));
            try (KafkaProducer<byte[], byte[]> producer = Feed.producer(bench.stack(), 0)) {
                producer.partitionsFor("likes");
                long began = System.nanoTime();
                new Thread(job).start();
                for (; !job.isDone(); user++) {
                    LockSupport.parkNanos(began + (user - first) * 1_000_000 - System.nanoTime());
                    Instant now = Instant.now();
                    String id = "live-" + first + ":" + now.toEpochMilli() + ":" + user;
                    var like = new SampleEvent(
                            id, now, new LikeAdded(user, random.nextInt(bench.options().products)), false);
                    var unused = producer.send(Feed.Entry.of(like).to("likes"));
                }
                took.add("%s %.1f s".formatted(action, (System.nanoTime() - began) / 1e9));
            }
            shop.published(user - first);
            shop.awaitDrained();
            long likes = shop.number("select count(*) from product_like where user_id >= " + first);
            if (job.get().path("applied").asLong(0) != 0 || likes != user - first) {
                throw new IllegalStateException("Wrong result: " + job.get() + ", and " + likes + " live likes");
            }
            return shop.number(P99_MILLIS.formatted(first));
        });
    }
}
