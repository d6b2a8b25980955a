package dev.once.shop.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.shop.model.EventType;
import dev.once.shop.model.ShopEvent;
import dev.once.shop.model.Topics;
import dev.once.stack.Database;
import dev.once.stack.Ports;
import dev.once.stack.Stack;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.json.JsonMapper;

/** The one running consumer that this module's tests share. Each test keeps to ids of its own. */
final class RunningShop {
    static final String BROKER = Stack.shared().bootstrapServers();
    private static final int PORT = Ports.free();
    static final ConfigurableApplicationContext APPLICATION = start();
    static final JdbcTemplate JDBC = APPLICATION.getBean(JdbcTemplate.class);

    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final KafkaProducer<String, byte[]> PRODUCER =
            new KafkaProducer<>(Map.of("bootstrap.servers", BROKER), new StringSerializer(), new ByteArraySerializer());

    private RunningShop() {}

    private static ConfigurableApplicationContext start() {
        Database database = Stack.shared().freshDatabase();
        Topics.ALL.forEach(topic -> Stack.shared().createTopic(topic, 4));
        return SpringApplication.run(
                ConsumerApplication.class,
                "--server.port=" + PORT,
                "--spring.kafka.bootstrap-servers=" + BROKER,
                "--spring.datasource.url=" + database.url(),
                "--spring.datasource.username=" + database.username(),
                "--spring.datasource.password=" + database.password());
    }

    static void send(ShopEvent... events) {
        for (ShopEvent event : events) {
            send(event, null, Instant.now());
        }
    }

    static void send(ShopEvent event, Integer partition, Instant time) {
        EventType type = EventType.of(event);
        ProducerRecord<String, byte[]> record = new ProducerRecord<>(
                type.topic(), partition, event.key(), JsonMapper.shared().writeValueAsBytes(event));
        record.headers()
                .add("ce_specversion", "1.0".getBytes(UTF_8))
                .add("ce_id", UUID.randomUUID().toString().getBytes(UTF_8))
                .add("ce_source", "/test".getBytes(UTF_8))
                .add("ce_type", type.typeName().getBytes(UTF_8))
                .add("ce_time", time.toString().getBytes(UTF_8));
        var unused = PRODUCER.send(record);
        PRODUCER.flush();
    }

    static HttpResponse<String> get(String path, String... headers) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + PORT + path));
        if (headers.length > 0) {
            request.headers(headers);
        }
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(Long.getLong("once.patience", 90)))
                .untilAsserted(assertion);
    }
}
