package dev.once.bench.consume;

import dev.once.Outbox;
import dev.once.bench.Bench;
import dev.once.bench.Sql;
import dev.once.bench.Workload;
import dev.once.bench.drain.Drain;
import dev.once.bench.drain.Feed;
import dev.once.bench.drain.OnceReader;
import dev.once.bench.drain.ShopTables;
import dev.once.bench.drain.Step;
import dev.once.bench.peer.OrderWrites;
import dev.once.bench.peer.Peers;
import dev.once.cli.demo.SampleEvents;
import dev.once.shop.consumer.order.OrderHandler;
import dev.once.shop.consumer.order.Partners;
import dev.once.shop.consumer.stock.StockTable;
import dev.once.shop.model.EventType;
import dev.once.shop.model.OrderEvent;
import dev.once.stack.Ports;
import dev.once.stack.sandbox.SandboxPartner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;

/** Orders of 1 to 5 lines, most paid, some refunded or cancelled, with outbox rows for all five destinations. */
public final class Orders implements Workload {
    private static final int RECORDS = 300_000;
    private static final long AMPLE_STOCK = 1_000_000_000;
    private static final List<String> DESTINATIONS = Partners.DESTINATIONS.values().stream()
            .flatMap(List::stream)
            .distinct()
            .toList();

    private static final String MISSING_MESSAGES = """
            select 2 * (select count(*) from orders) + 2 * (select count(*) from voucher)
                 + (select count(*) from orders where status in ('PAID', 'REFUNDED'))
                 - (select count(*) from once.message)
            """;

    @Override
    public String name() {
        return "orders";
    }

    @Override
    public void run(Bench bench) throws Exception {
        int records = bench.size(RECORDS);
        Drain all = drain(bench, records);
        Drain part = drain(bench, records / Samples.SLOW_PART);
        OrderWrites writes = new OrderWrites(DESTINATIONS);
        bench.compare(
                        name(),
                        Drain.UNIT,
                        all.by("once", once(bench)),
                        all.by("hand-tuned", Peers.handTuned(bench, writes, true)),
                        all.by("plain-batches", Peers.handTuned(bench, writes, false)),
                        part.by("textbook", Peers.textbook(bench, writes)),
                        part.by("library", Peers.library(bench, writes)))
                .atLeast("once", 15, "textbook", "library")
                .atLeast("once", 2, "hand-tuned", "plain-batches")
                .note("plain-batches is hand-tuned without the driver's reWriteBatchedInserts. No contender delivers.")
                .note(Samples.SLOW_NOTE);
    }

    static Drain drain(Bench bench, int records) {
        SampleEvents samples = Samples.of(bench);
        Step check = ShopTables.equalTo(Stream.concat(samples.stock(AMPLE_STOCK), samples.orders(records)))
                .then(database -> Sql.expect(database, MISSING_MESSAGES, 0));
        return new Drain(bench, Samples.publish(bench, samples.orders(records).map(Feed.Entry::of)), check)
                .after(database -> {
                    JdbcTemplate jdbc = Sql.on(database);
                    jdbc.update("insert into stock select generate_series(1, ?), ?", samples.products(), AMPLE_STOCK);
                    jdbc.execute("vacuum analyze stock");
                    jdbc.update("insert into once.destination (name, paused_at) select unnest(?), now()", (Object)
                            DESTINATIONS.toArray(String[]::new));
                });
    }

    static OnceReader once(Bench bench) {
        return OnceReader.of(bench, (consumer, beans) -> {
                    JdbcTemplate jdbc = beans.getBean(JdbcTemplate.class);
                    return consumer.onBatch(
                            EventType.classesOf(OrderEvent.class),
                            new OrderHandler(jdbc, new StockTable(jdbc), beans.getBean(Outbox.class)));
                })
                .with(destinations());
    }

    /** As in the shop: one topic, and four partners. All are paused. */
    private static Map<String, String> destinations() {
        Map<String, String> settings = new HashMap<>();
        for (String name : DESTINATIONS) {
            String prefix = "once.destinations." + name;
            settings.putAll(
                    name.equals("order-results")
                            ? Map.of(prefix + ".topic", name)
                            : Map.of(
                                    prefix + ".url",
                                    "http://127.0.0.1:" + Ports.free(),
                                    prefix + ".secret",
                                    SandboxPartner.newSecret()));
        }
        return settings;
    }
}
