package dev.once.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.once.EventConsumer;
import dev.once.Outbox;
import dev.once.stack.Database;
import dev.once.stack.Ports;
import dev.once.stack.Stack;
import dev.once.stack.sandbox.Partner;
import dev.once.stack.sandbox.SandboxPartner;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.web.servlet.config.annotation.EnableWebMvc;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The tests' one host application, and as awkward a host as can be: it has Spring Security, Thymeleaf, its own MVC set-up,
 * a context path, and no servlet that covers {@code /once}.
 */
final class Shop {
    static final String TOKEN = "a-token-for-the-tests";
    static final Duration AT_MOST = Duration.ofSeconds(Long.getLong("once.patience", 90));

    /** The items whose handler throws. */
    static final Set<String> broken = ConcurrentHashMap.newKeySet();

    /** The handler of orders waits while a test holds this. */
    static final ReentrantLock brake = new ReentrantLock();

    static final Partner erp = SandboxPartner.named("erp").start();
    static final JdbcTemplate jdbc;
    static final ConfigurableApplicationContext context;
    static final String URL;

    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final KafkaProducer<String, String> KAFKA;

    record Order(String item) {}

    @EnableAutoConfiguration
    @EnableWebMvc
    static class Application {

        @Bean
        EventConsumer orders(JdbcTemplate jdbc, Outbox outbox) {
            return EventConsumer.named("orders")
                    .topics("orders")
                    .on("order.placed", Order.class, event -> {
                        brake.lock();
                        try {
                            if (broken.contains(event.data().item())) {
                                throw new IllegalStateException(
                                        "No price for " + event.data().item() + " in order " + event.id());
                            }
                        } finally {
                            brake.unlock();
                        }
                        jdbc.update("insert into effect (key, event) values (?, ?)", event.key(), event.id());
                        if (event.data().item().startsWith("invoice")) {
                            outbox.send("erp", "invoice.issued", event.key(), event.data());
                        }
                    })
                    .build();
        }

        @Bean
        EventConsumer likes(JdbcTemplate jdbc) {
            return EventConsumer.named("likes")
                    .topics("likes")
                    .unordered()
                    .projection("liked")
                    .on(
                            "like.added",
                            Order.class,
                            event -> jdbc.update(
                                    "insert into liked values (?, 1) on conflict (item) do update set likes = liked.likes + 1",
                                    event.data().item()))
                    .build();
        }
    }

    static {
        Stack stack = Stack.shared();
        stack.createTopic("orders", 2);
        stack.createTopic("likes", 2);
        Database database = stack.freshDatabase();
        jdbc = new JdbcTemplate(new DriverManagerDataSource(database.url(), database.username(), database.password()));
        jdbc.execute(
                "create table effect (n serial, key text, event text); create table liked (item text primary key, likes int)");
        int port = Ports.free();
        URL = "http://127.0.0.1:" + port + "/shop/once/";
        Map<String, Object> settings = new HashMap<>(erp.settings());
        settings.put("spring.application.name", "shop");
        settings.put("spring.datasource.url", database.url());
        settings.put("spring.datasource.username", database.username());
        settings.put("spring.datasource.password", database.password());
        settings.put("spring.kafka.bootstrap-servers", stack.bootstrapServers());
        settings.put("spring.mvc.servlet.path", "/app");
        settings.put("server.address", "127.0.0.1");
        settings.put("server.port", port);
        settings.put("server.servlet.context-path", "/shop");
        settings.put("once.operator.token", TOKEN);
        context = new SpringApplicationBuilder(Application.class)
                .properties(settings)
                .registerShutdownHook(false)
                .run();
        KAFKA = new KafkaProducer<>(
                Map.of("bootstrap.servers", stack.bootstrapServers()), new StringSerializer(), new StringSerializer());
        until(() -> get("status").path("consumers").findValuesAsString("state").equals(List.of("running", "running")));
    }

    private Shop() {}

    static void order(String id, String key, String item) {
        publish("orders", key, event(id, "order.placed", item));
    }

    static void like(String id, String item) {
        publish("likes", item, event(id, "like.added", item));
    }

    static void publish(String topic, String key, String value) {
        var unused = KAFKA.send(new ProducerRecord<>(topic, key, value));
    }

    /** Waits until every record that was published has ended in some way. */
    static void settle() {
        KAFKA.flush();
        long sent = KAFKA.metrics().entrySet().stream()
                .filter(metric -> metric.getKey().name().equals("record-send-total")
                        && metric.getKey().group().equals("producer-metrics"))
                .mapToLong(metric -> ((Number) metric.getValue().metricValue()).longValue())
                .sum();
        until(() -> number("select coalesce(sum(next_offset), 0) from once.checkpoint") == sent);
    }

    /** Leaves nothing parked, queued or broken. */
    static void tidy() {
        broken.clear();
        settle();
        carryOut("discard", "all=true");
        carryOut("discard", "destination=erp");
    }

    static List<String> effects(String key) {
        return jdbc.queryForList("select event from effect where key = ? order by n", String.class, key);
    }

    static long number(String query) {
        return jdbc.queryForObject(query, Long.class);
    }

    static void until(Callable<Boolean> condition) {
        await().atMost(AT_MOST)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .pollInSameThread()
                .until(condition);
    }

    static JsonNode get(String path) {
        return json(api("GET", path));
    }

    static JsonNode post(String path) {
        return json(api("POST", path));
    }

    /** Returns the counts of the job, once it is done. */
    static JsonNode carryOut(String action, String query) {
        JsonNode job =
                ended(post(action + "?execute=true&" + query).at("/job/id").asString());
        assertThat(job.path("status").asString()).as(job.toString()).isEqualTo("done");
        return job.at("/outcome/counts");
    }

    static JsonNode ended(String job) {
        until(() -> get("job?job=" + job).hasNonNull("finishedAt"));
        return get("job?job=" + job);
    }

    static HttpResponse<String> api(String method, String path) {
        return send(method, "api/" + path, "Authorization", "Bearer " + TOKEN);
    }

    static HttpResponse<String> send(String method, String path, String... headers) {
        var request = HttpRequest.newBuilder(URI.create(URL).resolve(path))
                .timeout(AT_MOST)
                .method(method, HttpRequest.BodyPublishers.noBody());
        try {
            return HTTP.send(
                    (headers.length == 0 ? request : request.headers(headers)).build(),
                    HttpResponse.BodyHandlers.ofString(UTF_8));
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static JsonNode json(HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return JsonMapper.shared().readTree(response.body());
    }

    private static String event(String id, String type, String item) {
        return JsonMapper.shared()
                .createObjectNode()
                .put("eventId", id)
                .put("type", type)
                .put("item", item)
                .toString();
    }
}
