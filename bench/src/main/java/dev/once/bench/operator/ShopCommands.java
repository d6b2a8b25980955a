package dev.once.bench.operator;

import static dev.once.bench.operator.Stopwatch.millis;
import static dev.once.bench.operator.Stopwatch.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.cli.demo.SampleEvent;
import dev.once.cli.demo.ShopModel;
import dev.once.shop.model.StockReceived;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** The {@code once} command, from its start to its exit. New events are of stock, so the likes stay as many. */
record ShopCommands(Bench bench, Operated shop, ShopModel model, SplittableRandom random) {

    Contender status() {
        return printing("likes", "status");
    }

    Contender trace(String id) {
        return printing("likes applied", "trace", id);
    }

    Contender replay(long records) {
        return new Contender("replay", warmUp -> job("replay", "likes", "duplicate", records));
    }

    Contender rebuild() {
        long events = shop.number("select count(*) from once.ledger where consumer = 'likes'");
        return new Contender("rebuild", warmUp -> job("rebuild", "likes", "projected", events));
    }

    Contender redrive(int events) {
        return new Contender("redrive", warmUp -> {
            shop.jdbc.execute("update once.consumer set horizon = '2999-01-01' where name = 'stock'");
            shop.publish("stock", goods(events).stream());
            shop.awaitDrained();
            shop.jdbc.execute("update once.consumer set horizon = null");
            return job("redrive", "stock", "applied", events);
        });
    }

    Contender publish(int events) {
        return new Contender("publish", warmUp -> {
            Path file = bench.stack().folder("files").resolve("goods.jsonl");
            Files.write(
                    file,
                    goods(events).stream()
                            .map(event -> new String(event.json(), UTF_8))
                            .toList());
            // Paused, or the consumer would take the processors that the command is timed on.
            shop.post("pause?consumer=stock");
            String broker = bench.stack().bootstrapServers();
            return millis(() -> shop.command("publish", file.toString(), "--bootstrap-server", broker), output -> {
                shop.post("resume?consumer=stock");
                shop.published(events);
                shop.awaitDrained();
                shop.expect(model);
            });
        });
    }

    private Contender printing(String expected, String... words) {
        return new Contender(
                words[0],
                warmUp -> millis(() -> shop.command(words), output -> require(output.contains(expected), output)));
    }

    private double job(String action, String consumer, String count, long expected) throws Exception {
        return millis(() -> shop.command(action, "--consumer", consumer, "--execute", "--json"), output -> {
            require(JsonMapper.shared().readTree(output).path(count).asLong(0) == expected, output);
            shop.expect(model);
        });
    }

    private List<SampleEvent> goods(int events) {
        List<SampleEvent> goods = Stream.generate(() ->
                        Redrive.fresh(random, new StockReceived(1 + random.nextInt(bench.options().products), 1)))
                .limit(events)
                .toList();
        goods.forEach(model::apply);
        return goods;
    }
}
