package dev.once.bench.consume;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Project;
import dev.once.bench.Sql;
import dev.once.bench.Workload;
import dev.once.bench.drain.Drain;
import dev.once.bench.drain.Feed;
import dev.once.bench.drain.Feed.Entry;
import dev.once.bench.drain.OnceReader;
import dev.once.bench.drain.Reader;
import dev.once.bench.drain.ShopTables;
import dev.once.bench.drain.Step;
import dev.once.cli.demo.SampleEvent;
import dev.once.cli.demo.SampleEvents;
import dev.once.shop.model.Topics;
import dev.once.stack.Database;
import dev.once.stack.JavaProcess;
import dev.once.stack.LocalStack;
import dev.once.stack.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code consumer.jar} in a heap of 256 MiB. The figure is the most that a full collection leaves during a backlog. */
public final class Memory implements Workload {
    private static final int SAMPLES = 4;
    private static final Pattern LEFT = Pattern.compile("Pause Full.*->(\\d+)M");

    @Override
    public String name() {
        return "memory";
    }

    @Override
    public void run(Bench bench) throws Exception {
        int records = bench.size(Samples.LIKES / 2);
        bench.compare(
                        name(),
                        "MiB live",
                        likes(bench, "usual", records, Entry::of),
                        likes(bench, "ten-times", 10 * records, Entry::of),
                        likes(bench, "1-MB-records", bench.size(1_000), Samples::padded),
                        allTopics(bench, records))
                .atMost("ten-times", 1.25, "usual")
                .atMost("1-MB-records", 256)
                .atMost("all-topics", 256);
    }

    private static Contender likes(Bench bench, String name, int records, Function<SampleEvent, Entry> form) {
        SampleEvents samples = Samples.of(bench);
        return live(
                bench,
                name,
                Map.of(Topics.LIKES, () -> samples.likes(records).map(form)),
                database -> ShopTables.equalTo(samples.likes(records)).run(database));
    }

    /** All three consumers have a backlog. Orders race their stock, so only the ledger can be checked. */
    private static Contender allTopics(Bench bench, int records) {
        SampleEvents samples = Samples.of(bench);
        Supplier<Stream<SampleEvent>> stock = () -> samples.withSize(records, 1).stock(1_000_000);
        Supplier<Stream<SampleEvent>> all =
                () -> Stream.of(stock.get(), samples.orders(records), samples.likes(records))
                        .flatMap(events -> events);
        return live(
                bench,
                "all-topics",
                Map.of(
                        Topics.STOCK, () -> stock.get().map(Entry::of),
                        Topics.ORDERS, () -> samples.orders(records).map(Entry::of),
                        Topics.LIKES, () -> samples.likes(records).map(Entry::of)),
                database -> Sql.expect(
                        database,
                        "select count(*) from once.ledger where status = 'applied'",
                        all.get().filter(event -> !event.duplicate()).count()));
    }

    // The jar reads the shop's own topics, so each trial has a stack of its own.
    private static Contender live(Bench bench, String name, Map<String, Supplier<Stream<Entry>>> topics, Step check) {
        return new Contender(name, warmUp -> {
            if (warmUp) {
                return 0;
            }
            try (LocalStack stack = LocalStack.builder().build().start()) {
                long records = topics.entrySet().stream()
                        .mapToLong(topic -> Feed.publish(
                                        stack,
                                        topic.getKey(),
                                        bench.options().partitions,
                                        topic.getValue().get())
                                .records())
                        .sum();
                Database database = stack.freshDatabase();
                Path log = stack.folder("logs").resolve("consumer.log");
                consume(stack, database, records, log);
                check.run(database);
                return LEFT.matcher(Files.readString(log))
                        .results()
                        .mapToInt(left -> Integer.parseInt(left.group(1)))
                        .max()
                        .orElseThrow();
            }
        });
    }

    private static void consume(LocalStack stack, Database database, long records, Path log) throws Exception {
        JavaProcess consumer = JavaProcess.jar(Project.jar("consumer"))
                .jvmOptions("-Xmx256m", "-XX:+ExitOnOutOfMemoryError", "-Xlog:gc")
                .service(stack.bootstrapServers(), database, Ports.free())
                .start(log);
        try (Reader.Running running = OnceReader.watch(database, "%", consumer::close)) {
            consumer.await(() -> Sql.number(database, "select count(to_regclass('once.checkpoint'))") == 1);
            for (int sample = 1; sample <= SAMPLES; sample++) {
                Drain.await(running, records * sample / SAMPLES, () -> !consumer.isAlive());
                if (!consumer.isAlive()) {
                    throw consumer.failure("ended before it had read the feed");
                }
                collect(consumer);
            }
        }
    }

    private static void collect(JavaProcess process) throws IOException, InterruptedException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        new ProcessBuilder(jcmd, Long.toString(process.pid()), "GC.run")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor();
    }
}
