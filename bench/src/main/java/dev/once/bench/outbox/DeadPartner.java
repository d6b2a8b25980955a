package dev.once.bench.outbox;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Sql;
import dev.once.bench.Workload;
import dev.once.bench.drain.Drain;
import dev.once.bench.drain.Feed;
import dev.once.bench.drain.OnceReader;
import dev.once.bench.drain.ShopTables;
import dev.once.cli.demo.SampleEvents;
import dev.once.shop.consumer.like.LikeHandler;
import dev.once.shop.model.EventType;
import dev.once.shop.model.LikeEvent;
import dev.once.stack.Database;
import dev.once.stack.Ports;
import dev.once.stack.sandbox.SandboxPartner;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;

/** What a million messages for a partner that refuses connections cost a consumer, and another destination. */
public final class DeadPartner implements Workload {
    static final int BACKLOG = 1_000_000;

    private static final int LIKES = 500_000;
    private static final String ERP = "erp";

    @Override
    public String name() {
        return "outbox-dead-partner";
    }

    @Override
    public void run(Bench bench) throws Exception {
        int backlog = bench.size(BACKLOG);
        Map<String, String> dead = Map.of(
                "once.destinations.erp.url",
                "http://127.0.0.1:" + Ports.free(),
                "once.destinations.erp.secret",
                SandboxPartner.newSecret());

        SampleEvents samples = SampleEvents.seeded(bench.options().seed);
        int likes = bench.size(LIKES);
        Feed feed = Feed.publish(
                bench.stack(),
                Feed.newTopic(),
                bench.options().partitions,
                samples.likes(likes).map(Feed.Entry::of));
        Drain drain = new Drain(bench, feed, ShopTables.equalTo(samples.likes(likes)));
        OnceReader reader = OnceReader.of(
                bench,
                (consumer, beans) -> consumer.unordered()
                        .onBatch(
                                EventType.classesOf(LikeEvent.class),
                                new LikeHandler(beans.getBean(JdbcTemplate.class))));
        bench.compare(
                        name() + "-consumer",
                        Drain.UNIT,
                        drain.by("no-backlog", reader),
                        drain.after(database -> Messages.queue(database, ERP, backlog))
                                .by("backlog", reader.with(dead)))
                .atLeast("backlog", 0.85, "no-backlog");

        bench.compare(
                        name() + "-topic",
                        Messages.UNIT,
                        toTopic(bench, "no-backlog", Map.of(), 0),
                        toTopic(bench, "backlog", dead, backlog))
                .atLeast("backlog", 0.85, "no-backlog");

        bench.compare(
                        name() + "-status",
                        "ms",
                        new Contender("backlog", warmUp -> warmUp ? 0 : statusMillis(bench, dead, backlog)))
                .atMost("backlog", 200);
    }

    private static double statusMillis(Bench bench, Map<String, String> settings, int backlog) {
        Database database = ShopTables.create(bench.stack());
        try (Sender sender = new Sender(database, settings)) {
            Messages.queue(database, ERP, backlog);
            long began = System.nanoTime();
            long counted = sender.deliveries().status().get(0).undelivered();
            if (counted != backlog) {
                throw new IllegalStateException("Wrong result: a backlog of " + backlog + " shows as " + counted);
            }
            return (System.nanoTime() - began) / 1e6;
        } finally {
            Sql.drop(bench.stack(), database);
        }
    }

    private static Contender toTopic(Bench bench, String name, Map<String, String> settings, int backlog) {
        return new Contender(name, warmUp -> {
            Database database = ShopTables.create(bench.stack());
            Messages.queue(database, ERP, warmUp ? 0 : backlog);
            return ToKafka.time(bench, name, database, ToKafka.once(bench, settings), 0, bench.size(ToKafka.MESSAGES));
        });
    }
}
