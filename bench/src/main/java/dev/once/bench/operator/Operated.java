package dev.once.bench.operator;

import dev.once.bench.Bench;
import dev.once.bench.Project;
import dev.once.bench.Sql;
import dev.once.bench.drain.Feed;
import dev.once.bench.drain.ShopTables;
import dev.once.cli.demo.SampleEvent;
import dev.once.cli.demo.SampleEvents;
import dev.once.cli.demo.ShopModel;
import dev.once.stack.Database;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The shop's consumer jar, reached as an operator reaches it. */
final class Operated implements AutoCloseable {
    static final String RESULTS = "order-results";

    private static final List<String> CONSUMED = List.of("orders", "stock", "likes");
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    final JdbcTemplate jdbc;
    final ServiceJar service;

    private final Bench bench;
    private final Database database;
    private final SingleConnectionDataSource connection;
    private long published;

    Operated(Bench bench, Database database, String... more) throws IOException, InterruptedException {
        this.bench = bench;
        this.database = database;
        connection = new SingleConnectionDataSource(database.url(), database.username(), database.password(), true);
        jdbc = new JdbcTemplate(connection);
        List<String> settings = new ArrayList<>(List.of(more));
        for (String topic : CONSUMED) {
            bench.stack().createTopic(topic, bench.options().partitions);
            settings.add("--once.consumers." + topic + ".group=" + UUID.randomUUID());
        }
        bench.stack().createTopic(RESULTS, bench.options().partitions);
        service = new ServiceJar(bench.stack(), "consumer", database, settings);
        get("sign-in?token=" + ServiceJar.TOKEN);
    }

    void publish(String topic, Stream<SampleEvent> events) {
        publishEntries(topic, events.map(Feed.Entry::of));
    }

    void publishEntries(String topic, Stream<Feed.Entry> entries) {
        published(Feed.publish(bench.stack(), topic, bench.options().partitions, entries)
                .records());
    }

    /** So much of each product that no order's verdict depends on how the partitions interleave. */
    void stockUp(SampleEvents samples, ShopModel model) throws InterruptedException {
        publish("stock", samples.stock(1_000_000_000).peek(model::apply));
        awaitDrained();
    }

    void published(long records) {
        published += records;
    }

    void awaitDrained() throws InterruptedException {
        awaitZero("select " + published + " - coalesce(sum(next_offset), 0) from once.checkpoint");
    }

    void expect(ShopModel model) throws Exception {
        ShopTables.equalTo(model).run(database);
        Sql.expect(database, "select count(*) from once.parked_event", model.parked());
    }

    long number(String query) {
        return Objects.requireNonNull(jdbc.queryForObject(query, Long.class));
    }

    /** A page or a path of the API. */
    String get(String path) throws IOException, InterruptedException {
        return service.send("GET", "/once/" + path);
    }

    JsonNode post(String action) throws IOException, InterruptedException {
        return JsonMapper.shared().readTree(service.send("POST", "/once/api/" + action));
    }

    /** Runs a job to its end, and returns its counts. */
    JsonNode carryOut(String action) throws IOException, InterruptedException {
        String id = post(action + "&execute=true").at("/job/id").asString();
        awaitZero("select count(*) from once.job where finished_at is null");
        JsonNode job = JsonMapper.shared().readTree(get("api/job?job=" + id));
        if (!job.path("status").asString().equals("done")) {
            throw new IllegalStateException("Wrong result: " + job);
        }
        return job.at("/outcome/counts");
    }

    /** Runs the packaged command, in a process of its own, and returns what it printed. */
    String command(String... words) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of(Project.root().resolve("cli/target/dist/once/bin/once").toString()));
        command.addAll(List.of(words));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("ONCE_URL", service.url);
        builder.environment().put("ONCE_OPERATOR_TOKEN", ServiceJar.TOKEN);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IllegalStateException("Wrong result: " + command + " failed: " + output);
        }
        return output;
    }

    @Override
    public void close() {
        service.close();
        connection.destroy();
        Sql.drop(bench.stack(), database);
        try (Admin admin = Feed.admin(bench.stack().bootstrapServers())) {
            admin.deleteTopics(
                            Stream.concat(CONSUMED.stream(), Stream.of(RESULTS)).toList())
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
    }

    void awaitZero(String query) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (number(query) != 0) {
            if (System.nanoTime() > deadline || !service.process().isAlive()) {
                throw service.process().failure("did not reach zero in: " + query);
            }
            Thread.sleep(10);
        }
    }
}
