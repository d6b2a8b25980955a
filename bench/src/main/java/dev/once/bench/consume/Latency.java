package dev.once.bench.consume;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Profile;
import dev.once.bench.Sql;
import dev.once.bench.WarmUp;
import dev.once.bench.Workload;
import dev.once.bench.drain.Drain;
import dev.once.bench.drain.Feed;
import dev.once.bench.drain.Reader;
import dev.once.bench.drain.ShopTables;
import dev.once.bench.peer.LikeWrites;
import dev.once.bench.peer.Peers;
import dev.once.cli.demo.SampleEvent;
import dev.once.shop.model.LikeAdded;
import dev.once.stack.Database;
import java.time.Instant;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;

/** The time from publishing a like to its commit, at 1,000 a second. PostgreSQL itself records when each row commits. */
public final class Latency implements Workload {
    private static final int SETTLING = 10_000;
    private static final int RECORDS = 10_000;

    private static final String MICROS = """
            select percentile_cont(%s) within group (order by
                (extract(epoch from pg_xact_commit_timestamp(xmin)) - event_second) * 1e6 - event_nano / 1e3)::bigint
            from product_like where user_id >=\s""" + SETTLING;

    @Override
    public String name() {
        return "latency";
    }

    @Override
    public Map<String, String> postgresSettings() {
        return Map.of("track_commit_timestamp", "on");
    }

    @Override
    public void run(Bench bench) throws Exception {
        bench.compare(
                        name(),
                        "ms, p99",
                        p99(bench, "once", Likes.once(bench)),
                        p99(bench, "textbook", Peers.textbook(bench, new LikeWrites())))
                .atMost("once", 1, "textbook");
    }

    private static Contender p99(Bench bench, String name, Reader reader) {
        return WarmUp.repeating(name, 2, () -> {
            int records = SETTLING + bench.size(RECORDS);
            Database database = ShopTables.create(bench.stack());
            Feed feed = Samples.publish(bench, Stream.empty());
            try (Reader.Running running = reader.start(database, feed);
                    Profile unused = bench.profile("latency-" + name)) {
                publishPaced(bench, feed, records);
                Drain.await(running, records, () -> false);
            }
            Sql.expect(database, "select sum(likes) from like_count", records);
            double millis = Sql.number(database, MICROS.formatted("0.99")) / 1e3;
            System.err.printf("  median %.1f ms%n", Sql.number(database, MICROS.formatted("0.5")) / 1e3);
            Sql.drop(bench.stack(), database);
            return millis;
        });
    }

    private static void publishPaced(Bench bench, Feed feed, int records) {
        SplittableRandom random = new SplittableRandom(bench.options().seed);
        try (KafkaProducer<byte[], byte[]> producer = Feed.producer(bench.stack(), 0)) {
            long began = System.nanoTime();
            for (int user = 0; user < records; user++) {
                LockSupport.parkNanos(began + user * 1_000_000L - System.nanoTime());
                String id = new UUID(random.nextLong(), random.nextLong()).toString();
                LikeAdded like = new LikeAdded(user, random.nextInt(bench.options().products));
                var unused = producer.send(Feed.Entry.of(new SampleEvent(id, Instant.now(), like, false))
                        .to(feed.topic()));
            }
        }
    }
}
