package dev.once.bench.operator;

import dev.once.bench.Bench;
import dev.once.bench.Comparison;
import dev.once.bench.Contender;
import dev.once.bench.Sql;
import dev.once.bench.Workload;
import dev.once.cli.demo.SampleEvents;
import dev.once.cli.demo.ShopModel;
import dev.once.stack.Database;
import java.util.List;
import java.util.SplittableRandom;

/** The commands, the shop's reads and the services' start, on a shop of the usual size and on one of ten times it. */
public final class Commands implements Workload {
    private static final int LIKES = 20_000;
    private static final int USERS = 10_000;

    private static final String FILL_POINTS = """
            with history as (
                insert into point_history (user_id, amount, balance, kind)
                select n %% %d, 1, n / %<d + 1, 'CHARGE' from generate_series(0, ? - 1) as n
                returning user_id, amount)
            insert into point_account select user_id, sum(amount) from history group by user_id
            """.formatted(USERS);

    @Override
    public String name() {
        return "commands";
    }

    @Override
    public void run(Bench bench) throws Exception {
        run(bench, "usual", bench.size(LIKES));
        run(bench, "ten times", 10 * bench.size(LIKES));
    }

    private static void run(Bench bench, String size, int likes) throws Exception {
        SampleEvents samples = SampleEvents.seeded(bench.options().seed).withSize(bench.options().products, USERS);
        int fifth = Math.max(1, likes / 5);
        ShopModel model = new ShopModel();
        Database points = bench.stack().freshDatabase();
        try (var shop = new Operated(bench, bench.stack().freshDatabase());
                var producer = new ServiceJar(
                        bench.stack(), "producer", points, List.of("--shop.consumer-url=" + shop.service.url))) {
            shop.stockUp(samples, model);
            shop.publish("orders", samples.orders(fifth).peek(model::apply));
            shop.publish("likes", samples.likes(likes).peek(model::apply));
            Sql.on(points).update(FILL_POINTS, likes);
            shop.awaitDrained();
            shop.expect(model);

            ShopReads reads = new ShopReads(bench, shop.service, shop.jdbc);
            Comparison read = bench.compare(
                            "reads, " + size,
                            "ms",
                            reads.order(),
                            reads.product(),
                            reads.likes(),
                            new ShopReads(bench, producer, Sql.on(points)).points())
                    .note("After %,d likes, as many charges and %,d order records.".formatted(likes, fifth));
            read.figures().forEach(figure -> read.atMost(figure.contender(), 200));

            var once = new ShopCommands(bench, shop, model, new SplittableRandom(bench.options().seed));
            bench.compare(
                            "commands, " + size,
                            "ms",
                            once.status(),
                            once.trace(samples.likes(1).toList().get(0).id()),
                            once.replay(likes),
                            once.rebuild(),
                            once.redrive(fifth),
                            once.publish(likes))
                    .note("From starting bin/once to its exit. A redrive has %,d records, and the others %,d."
                            .formatted(fifth, likes));

            bench.compare("start-up, " + size, "ms", start("consumer", shop.service), start("producer", producer))
                    .note("From starting the JVM until the service is healthy.");
            shop.expect(model);
        }
        Sql.drop(bench.stack(), points);
    }

    private static Contender start(String name, ServiceJar service) {
        return new Contender(name, warmUp -> {
            if (warmUp) {
                return 0;
            }
            service.process().terminate();
            return Stopwatch.millis(service::start, healthy -> {});
        });
    }
}
