package dev.once.bench.operator;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Workload;
import dev.once.cli.demo.SampleEvent;
import dev.once.cli.demo.SampleEvents;
import dev.once.shop.model.ShopEvent;
import dev.once.shop.model.StockReceived;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One redrive of 100,000 parked events, against as many of the same kind that arrive live. */
public final class Redrive implements Workload {
    private static final int EVENTS = 100_000;
    private static final int FAILING_PRODUCTS = 100;

    /** A way to park all that arrives, and its end. */
    private record Cause(String consumer, String begin, String end, String note) {}

    @Override
    public String name() {
        return "redrive";
    }

    @Override
    public void run(Bench bench) throws Exception {
        int events = bench.size(EVENTS);
        SplittableRandom random = new SplittableRandom(bench.options().seed);
        try (Operated shop = new Operated(bench, bench.stack().freshDatabase())) {
            Cause horizon = new Cause(
                    "likes",
                    "update once.consumer set horizon = '2999-01-01' where name = 'likes'",
                    "update once.consumer set horizon = null",
                    "Parked as too-old. The redrive is timed from the request to the job's end.");
            compare(
                    bench,
                    shop,
                    horizon,
                    () -> SampleEvents.seeded(random.nextLong())
                            .withDuplicates(0)
                            .likes(events)
                            .map(like -> fresh(random, like.data())));
            Cause constraint = new Cause(
                    "stock",
                    "alter table stock add constraint broken check (false) not valid",
                    "alter table stock drop constraint broken",
                    "One failed event for each of 100 products, and the rest held behind them.");
            compare(
                    bench,
                    shop,
                    constraint,
                    () -> Stream.generate(() -> fresh(random, new StockReceived(random.nextInt(FAILING_PRODUCTS), 1)))
                            .limit(events));
            if (shop.number(
                            "select sum(quantity) - (select count(*) from once.ledger where consumer = 'stock') from stock")
                    != 0) {
                throw new IllegalStateException("Wrong result: the stock is not one unit for each event");
            }
        }
    }

    private static void compare(Bench bench, Operated shop, Cause cause, Supplier<Stream<SampleEvent>> input)
            throws Exception {
        String consumer = "?consumer=" + cause.consumer;
        int events = bench.size(EVENTS);
        Contender live = new Contender("live", warmUp -> {
            shop.post("pause" + consumer);
            shop.publish(cause.consumer, input.get());
            long began = System.nanoTime();
            shop.post("resume" + consumer);
            shop.awaitDrained();
            return events * 1e9 / (System.nanoTime() - began);
        });
        Contender redrive = new Contender("redrive", warmUp -> {
            shop.jdbc.execute(cause.begin);
            shop.publish(cause.consumer, input.get());
            shop.awaitDrained();
            shop.jdbc.execute(cause.end);
            long began = System.nanoTime();
            try (var unused = bench.profile("redrive-" + cause.consumer)) {
                long applied =
                        shop.carryOut("redrive" + consumer).path("applied").asLong();
                double rate = events * 1e9 / (System.nanoTime() - began);
                if (applied != events || shop.number("select count(*) from once.parked_event") != 0) {
                    throw new IllegalStateException("Wrong result: " + applied + " were redriven");
                }
                return rate;
            }
        });
        bench.compare("redrive, " + cause.consumer, "events/s", live, redrive)
                .atLeast("redrive", 0.25, "live")
                .note(cause.note);
    }

    static SampleEvent fresh(SplittableRandom random, ShopEvent data) {
        return new SampleEvent(new UUID(random.nextLong(), random.nextLong()).toString(), Instant.now(), data, false);
    }
}
