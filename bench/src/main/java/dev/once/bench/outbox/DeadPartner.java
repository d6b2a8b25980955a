package dev.once.bench.outbox;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Sql;
import dev.once.bench.Workload;
import dev.once.bench.drain.Drain;
import dev.once.bench.drain.Feed;
import dev.once.bench.drain.OnceReader;
import dev.once.bench.drain.ShopTables;
import dev.once.bench.drain.Step;
import dev.once.cli.demo.SampleEvents;
import dev.once.shop.consumer.like.LikeHandler;
import dev.once.shop.model.EventType;
import dev.once.shop.model.LikeEvent;
import dev.once.stack.Database;
import dev.once.stack.Ports;
import dev.once.stack.sandbox.SandboxPartner;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcTemplate;

/** What a million messages for a partner that refuses connections cost a consumer, and another destination. */
public final class DeadPartner implements Workload {
    static final int BACKLOG = 1_000_000;

    private static final int LIKES = 500_000;
    private static final int TO_TOPIC = 250_000;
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
        Step check = ShopTables.equalTo(samples.likes(likes));
        OnceReader reader = OnceReader.of(
                bench,
                (consumer, beans) -> consumer.unordered()
                        .onBatch(
                                EventType.classesOf(LikeEvent.class),
                                new LikeHandler(beans.getBean(JdbcTemplate.class))));
        Supplier<Database> empty = () -> ShopTables.create(bench.stack());
        Database original = empty.get();
        Messages.queue(original, ERP, backlog);
        Supplier<Database> full = () -> copy(bench, original);

        bench.compare(
                        name() + "-consumer",
                        Drain.UNIT,
                        new Drain(bench, feed, empty, Step.NONE, check).by("no-backlog", reader),
                        new Drain(bench, feed, full, Step.NONE, check).by("backlog", reader.with(dead)))
                .atLeast("backlog", 0.85, "no-backlog");
        bench.compare(
                        name() + "-topic",
                        Messages.UNIT,
                        toTopic(bench, "no-backlog", Map.of(), empty),
                        toTopic(bench, "backlog", dead, full))
                .atLeast("backlog", 0.85, "no-backlog");
        try (Sender sender = new Sender(original, dead)) {
            BacklogLookups.time(bench, name() + ", a row each", sender.deliveries(), backlog);
        }
        Sql.drop(bench.stack(), original);

        Database bundled = empty.get();
        try (Sender sender =
                new Sender(bundled, Map.of("once.destinations." + Messages.DESTINATION + ".topic", "unread"))) {
            sender.commitAll(backlog, Messages.PER_TRANSACTION);
            BacklogLookups.time(bench, name() + ", bundled", sender.deliveries(), backlog);
        }
        Sql.drop(bench.stack(), bundled);
    }

    private static Database copy(Bench bench, Database original) {
        Sql.on(bench.stack().database("postgres"))
                .execute("create database %1$s_copy template %1$s strategy file_copy".formatted(Sql.name(original)));
        return new Database(original.url() + "_copy", original.username(), original.password());
    }

    private static Contender toTopic(
            Bench bench, String name, Map<String, String> settings, Supplier<Database> databases) {
        return new Contender(
                name,
                warmUp -> ToKafka.time(
                        bench,
                        name,
                        databases.get(),
                        ToKafka.once(bench, settings),
                        new ToKafka.Load(bench.size(TO_TOPIC), Messages.PER_TRANSACTION, false)));
    }
}
