package dev.once.bench.operator;

import dev.once.bench.Bench;
import dev.once.bench.Project;
import dev.once.bench.Sql;
import dev.once.bench.drain.Feed;
import dev.once.cli.demo.SampleEvent;
import dev.once.stack.Database;
import dev.once.stack.JavaProcess;
import dev.once.stack.Ports;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
    private static final String TOKEN = UUID.randomUUID().toString();
    private static final List<String> TOPICS = List.of("orders", "stock", "likes");
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    final JdbcTemplate jdbc;

    private final Bench bench;
    private final Database database;
    private final SingleConnectionDataSource connection;
    private final JavaProcess process;
    private final String url;
    private final HttpClient http = HttpClient.newBuilder()
            .cookieHandler(new CookieManager())
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();
    private long published;

    Operated(Bench bench, Database database) throws IOException, InterruptedException {
        this.bench = bench;
        this.database = database;
        connection = new SingleConnectionDataSource(database.url(), database.username(), database.password(), true);
        jdbc = new JdbcTemplate(connection);
        int port = Ports.free();
        url = "http://127.0.0.1:" + port;
        List<String> settings = new ArrayList<>(List.of("--once.operator.token=" + TOKEN));
        for (String topic : TOPICS) {
            bench.stack().createTopic(topic, bench.options().partitions);
            settings.add("--once.consumers." + topic + ".group=" + UUID.randomUUID());
        }
        process = JavaProcess.jar(Project.jar("consumer"))
                .service(bench.stack().bootstrapServers(), database, port)
                .arguments(settings.toArray(String[]::new))
                .start(bench.stack().folder("logs").resolve("operated.log"));
        process.awaitUrl(url + "/actuator/health");
        get("sign-in?token=" + TOKEN);
    }

    void publish(String topic, Stream<SampleEvent> events) {
        publishEntries(topic, events.map(Feed.Entry::of));
    }

    void publishEntries(String topic, Stream<Feed.Entry> entries) {
        published(Feed.publish(bench.stack(), topic, bench.options().partitions, entries)
                .records());
    }

    void published(long records) {
        published += records;
    }

    void awaitDrained() throws InterruptedException {
        awaitZero("select " + published + " - coalesce(sum(next_offset), 0) from once.checkpoint");
    }

    long number(String query) {
        return Objects.requireNonNull(jdbc.queryForObject(query, Long.class));
    }

    /** A page or a path of the API. */
    String get(String path) throws IOException, InterruptedException {
        return send(request(path).GET());
    }

    JsonNode post(String action) throws IOException, InterruptedException {
        return JsonMapper.shared().readTree(send(request("api/" + action).POST(HttpRequest.BodyPublishers.noBody())));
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

    /** Runs the packaged command, in a process of its own. */
    void command(String... words) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of(Project.root().resolve("cli/target/dist/once/bin/once").toString()));
        command.addAll(List.of(words));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("ONCE_URL", url);
        builder.environment().put("ONCE_OPERATOR_TOKEN", TOKEN);
        if (builder.start().waitFor() != 0) {
            throw new IllegalStateException("Wrong result: " + command + " failed");
        }
    }

    @Override
    public void close() {
        process.close();
        connection.destroy();
        Sql.drop(bench.stack(), database);
        try (Admin admin =
                Admin.create(Map.of("bootstrap.servers", bench.stack().bootstrapServers()))) {
            admin.deleteTopics(TOPICS)
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
    }

    private void awaitZero(String query) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (number(query) != 0) {
            if (System.nanoTime() > deadline || !process.isAlive()) {
                throw process.failure("did not reach zero in: " + query);
            }
            Thread.sleep(10);
        }
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(url + "/once/" + path)).header("Authorization", "Bearer " + TOKEN);
    }

    private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200 || response.uri().getPath().endsWith("sign-in")) {
            throw new IllegalStateException("Wrong result: " + response + " " + response.body());
        }
        return response.body();
    }
}
