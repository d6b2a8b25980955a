package dev.once.cli.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.once.cli.Once;
import dev.once.stack.Database;
import dev.once.stack.JavaProcess;
import dev.once.stack.Ports;
import dev.once.stack.Stack;
import dev.once.stack.sandbox.Partner;
import dev.once.stack.sandbox.SandboxPartner;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import tools.jackson.databind.JsonNode;

/** The operator commands against the shop's two jars. */
@Tag("packaged")
class OperatorCommandsTest {
    private static final String TOKEN = "a-token-for-the-tests";
    private static final int CONSUMER_PORT = Ports.free();
    private static final int PRODUCER_PORT = Ports.free();
    private static final String URLS = "http://127.0.0.1:" + CONSUMER_PORT + ",http://127.0.0.1:" + PRODUCER_PORT;

    private static Stack stack;
    private static Partner notifications;
    private static JavaProcess consumer;
    private static JavaProcess producer;
    private static Database database;
    private static JdbcTemplate jdbc;
    private static KafkaProducer<String, String> kafka;

    @BeforeAll
    static void start() {
        stack = Stack.temporary();
        database = stack.database("consumer");
        jdbc = new JdbcTemplate(new DriverManagerDataSource(database.url(), database.username(), database.password()));
        notifications = SandboxPartner.named("notifications").start();
        consumer = start("consumer", CONSUMER_PORT, notifications.settings());
        producer = start("producer", PRODUCER_PORT, Map.of());
        kafka = new KafkaProducer<>(
                Map.of("bootstrap.servers", stack.bootstrapServers()), new StringSerializer(), new StringSerializer());
        consumer.awaitUrl("http://127.0.0.1:" + CONSUMER_PORT + "/actuator/health");
        producer.awaitUrl("http://127.0.0.1:" + PRODUCER_PORT + "/actuator/health");
    }

    @AfterAll
    static void stop() {
        kafka.close();
        producer.kill();
        consumer.kill();
        notifications.close();
        stack.close();
    }

    @Test
    void aTraceFollowsARequestToThePartnersReplyFromEitherEnd() throws Exception {
        var order = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + PRODUCER_PORT + "/api/v1/orders"))
                .headers("Idempotency-Key", "click-1", "Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString("""
                        {"userId":1,"cartId":"c","lines":[{"productId":404,"quantity":1,"unitPrice":5}]}"""));
        HttpClient.newHttpClient().send(order.build(), HttpResponse.BodyHandlers.discarding());
        until(() -> once(0, "trace click-1").contains("(delivered)")
                && once(0, "deliveries").contains("0 undelivered"));

        String story = once(0, "trace click-1");
        assertThat(story)
                .containsSubsequence(
                        "[producer] POST /api/v1/orders answered 202",
                        "[producer] A message was queued",
                        "[consumer] orders applied order.placed",
                        "topic orders, partition",
                        "[consumer] order.rejected to notifications",
                        "reply status");
        assertThat(once(0, "trace " + notifications.received().get(0).id())).isEqualTo(story);
        assertThat(once(1, "trace no-such-id")).contains("Nothing is known of no-such-id");
    }

    @Test
    void aDryRunEndsWithTheCommandThatCarriesItOut() {
        parkStock("dry", 1, 3);

        assertThat(once(0, "status")).contains("stock has 3 parked");
        assertThat(json("redrive --key 1").path("applied").asLong()).isEqualTo(3);
        List<String> preview = once(0, "redrive --key 1").lines().toList();
        String command = preview.get(preview.size() - 1);

        assertThat(command).endsWith(" --key 1 --execute").doesNotContain(TOKEN);
        assertThat(stock(1)).isZero();
        assertThat(run(0, command.substring("once ".length()) + " --token " + TOKEN))
                .contains("3 applied");
        assertThat(stock(1)).isEqualTo(3);
        assertThat(once(0, "audit")).contains("once redrive --key 1 --execute", "done: 3 applied");
        JsonNode replay = json("replay --consumer stock --execute");
        assertThat(List.of(
                        replay.path("applied").asLong(), replay.path("parked").asLong()))
                .containsOnly(0L);
        assertThat(replay.path("duplicate").asLong()).isGreaterThanOrEqualTo(3);
        assertThat(once(0, "applied --key 1 --csv").lines()).hasSize(4);
    }

    @Test
    void aRedriveOutlivesItsInstance() throws Exception {
        parkStock("kill", 2, 200);
        CompletableFuture<JsonNode> redrive;
        try (var connection = database.connect();
                var statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("lock table stock in share mode");
            redrive = CompletableFuture.supplyAsync(
                    () -> json("redrive --key 2 --execute"), task -> new Thread(task).start());
            until(() -> number("select count(*) from pg_locks where not granted") > 0);
            consumer.kill();
        }
        consumer = start("consumer", CONSUMER_PORT, notifications.settings());
        until(redrive::isDone);

        assertThat(redrive.get().at("/jobs/0/attempts").asInt()).isEqualTo(2);
        assertThat(stock(2)).isEqualTo(200);
        consumer.awaitUrl("http://127.0.0.1:" + CONSUMER_PORT + "/actuator/health");
    }

    @Test
    void textCannotActOnTheTerminalAndARowIsNoEventId() {
        for (int quantity = 1; quantity <= 2; quantity++) {
            receive("\\u001b]0;x\\u0007\\u009b2J", 3, quantity);
        }
        until(() -> json("parked --key 3").path("total").asLong() == 1);
        String row = json("parked --key 3").at("/events/0/row").asString();

        for (String command : List.of("parked", "parked --json", "parked --csv", "applied", "trace --row " + row)) {
            assertThat(once(0, command)).contains("]0;x").doesNotContain("\033", "\007", "\u009b");
        }
        assertThat(once(0, "trace --row " + row)).containsPattern("\"quantity\" : 1 +≠ +\"quantity\" : 2");
        assertThat(once(2, "discard " + row + " --execute")).contains("Nothing was done", "use --row");
        assertThat(once(0, "discard --row " + row + " --execute")).contains("1 discarded");
    }

    @Test
    void aCommandGoesToTheServiceThatHasWhatItNames() {
        assertThat(once(0, "pause --destination likes")).contains("Destination likes is paused");
        assertThat(once(0, "status"))
                .contains("once resume --destination likes")
                .doesNotContain("--consumer likes");
        once(0, "resume --destination likes");
        assertThat(once(0, "rebuild --consumer likes --execute")).contains("product_like", "now hold the rebuilt rows");
    }

    @Test
    void exitCodesTellWrongUsageFromFailure() {
        assertThat(once(2, "redrive --execute")).contains("--all");
        assertThat(once(2, "replay --consumer stok")).contains("stock");
        assertThat(once(2, "parked --since tomorrow")).contains("--since cannot be");
        assertThat(once(2, "cancel no-such-job")).contains("There is no job");
        assertThat(once(1, "rebuild --consumer orders --execute")).contains("not declared a projection");
        assertThat(run(1, "status --url " + URLS + " --token wrong")).contains("does not take this operator token");
        assertThat(run(1, "status --token t --url http://127.0.0.1:" + Ports.free()))
                .contains("No whole answer");
        assertThat(once(2, "parked --url http://localhost:" + CONSUMER_PORT)).contains("Two of the addresses");
        assertThat(run(0, "completion")).contains("mark-delivered", "too-old");
    }

    private static JavaProcess start(String service, int port, Map<String, String> settings) {
        List<String> arguments = new ArrayList<>(List.of("--once.operator.token=" + TOKEN));
        settings.forEach((name, value) -> arguments.add("--" + name + "=" + value));
        // So that the group does not wait long for a member that was killed.
        arguments.add("--spring.kafka.consumer.properties.session.timeout.ms=6000");
        return JavaProcess.jar(
                        Path.of("..", service, "target", service + ".jar").toAbsolutePath())
                .quickStart()
                .service(stack.bootstrapServers(), stack.database(service), port)
                .arguments(arguments.toArray(String[]::new))
                .start(Path.of("target", "operator-" + service + ".log").toAbsolutePath());
    }

    private static void parkStock(String prefix, int product, int events) {
        jdbc.execute("alter table stock add constraint broken check (product_id <> " + product + ")");
        for (int i = 0; i < events; i++) {
            receive(prefix + i, product, 1);
        }
        until(() -> json("parked --key " + product).path("total").asLong() == events);
        jdbc.execute("alter table stock drop constraint broken");
    }

    private static void receive(String id, int product, int quantity) {
        String event = """
                {"eventId":"%s","type":"stock.received","productId":%d,"quantity":%d}""".formatted(id, product, quantity);
        var unused = kafka.send(new ProducerRecord<>("stock", Integer.toString(product), event));
    }

    private static long stock(int product) {
        return number("select coalesce(sum(quantity), 0) from stock where product_id = " + product);
    }

    private static long number(String query) {
        return jdbc.queryForObject(query, Long.class);
    }

    private static void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(Long.getLong("once.patience", 180))).until(condition);
    }

    private static JsonNode json(String command) {
        return Json.parse(once(0, command + " --json"));
    }

    private static String once(int exitCode, String command) {
        return run(exitCode, command + " --url " + URLS + " --token " + TOKEN);
    }

    private static String run(int exitCode, String command) {
        StringWriter printed = new StringWriter();
        PrintWriter both = new PrintWriter(printed);
        int exit = Once.commandLine().setOut(both).setErr(both).execute(command.split(" ", -1));
        assertThat(exit).as(printed.toString()).isEqualTo(exitCode);
        return printed.toString();
    }
}
