package com.example.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.once.stack.Database;
import dev.once.stack.LocalStack;
import dev.once.stack.Stack;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.HttpHeaders;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.kafka.core.KafkaTemplate;

/** The whole service, against a broker that lets no one in without SASL. */
class ServiceTest {
    private static final String LOGIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"billing\" password=\"test-only\"";
    private static final String TOKEN = "an-operator-token-for-this-test-only";

    private final HttpClient http = HttpClient.newHttpClient();

    @Test
    void eachWayInHasOneEffectBesideTheServicesOwnFrameworks() throws Exception {
        try (Stack stack = saslStack();
                Admin admin = Admin.create(Map.of(
                        "bootstrap.servers",
                        stack.bootstrapServers(),
                        "security.protocol",
                        "SASL_PLAINTEXT",
                        "sasl.mechanism",
                        "PLAIN",
                        "sasl.jaas.config",
                        LOGIN + ";"))) {
            admin.createTopics(Stream.of("orders", "meters", "overdue", "invoices")
                            .map(name -> new NewTopic(name, 1, (short) 1))
                            .toList())
                    .all()
                    .get();
            try (ConfigurableApplicationContext service = start(stack, stack.freshDatabase())) {
                JdbcTemplate sql = service.getBean(JdbcTemplate.class);
                String base = "http://127.0.0.1:" + service.getEnvironment().getProperty("local.server.port");
                sql.update("insert into account (id, due) values (7, 1000)");

                assertThat(charge(base, "wrong").statusCode()).isEqualTo(401);
                assertThat(charge(base, "test-only").body()).isEqualTo("{\"due\":1040}");
                assertThat(charge(base, "test-only").headers().firstValue("Idempotent-Replayed"))
                        .contains("true");

                @SuppressWarnings("unchecked")
                KafkaTemplate<String, String> kafka = service.getBean(KafkaTemplate.class);
                for (int copy = 0; copy < 2; copy++) {
                    kafka.send(
                                    "orders",
                                    "order-1",
                                    "{\"eventId\":\"p-1\",\"type\":\"order.paid\",\"accountId\":7,\"amount\":300}")
                            .get();
                    kafka.send("overdue", "7", "invoice-9").get();
                }
                await().atMost(Duration.ofSeconds(90)).untilAsserted(() -> {
                    assertThat(committed(admin, "billing", "orders")).isEqualTo(2);
                    assertThat(committed(admin, "late-fees", "overdue")).isEqualTo(2);
                    assertThat(sql.queryForObject("select count(*) from once.outbox", Long.class))
                            .isZero();
                });
                assertThat(sql.queryForObject("select due from account", Long.class))
                        .isEqualTo(1000 + 40 - 300 + 500);
                assertThat(admin.listOffsets(Map.of(new TopicPartition("invoices", 0), OffsetSpec.latest()))
                                .all()
                                .get()
                                .values())
                        .singleElement()
                        .satisfies(end -> assertThat(end.offset()).isOne());

                HttpRequest.Builder status = HttpRequest.newBuilder(URI.create(base + "/once/api/status"));
                assertThat(send(status).statusCode()).isEqualTo(401);
                assertThat(send(status.header("Authorization", "Bearer " + TOKEN))
                                .body())
                        .contains("billing", "metering", "invoices");
            }
        }
    }

    private static Stack saslStack() {
        return LocalStack.builder()
                .kafkaSetting("listener.security.protocol.map", "PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT")
                .kafkaSetting("inter.broker.listener.name", "PLAINTEXT")
                .kafkaSetting("sasl.enabled.mechanisms", "PLAIN")
                .kafkaSetting("sasl.mechanism.inter.broker.protocol", "PLAIN")
                .kafkaSetting("listener.name.plaintext.plain.sasl.jaas.config", LOGIN + " user_billing=\"test-only\";")
                .build();
    }

    private static ConfigurableApplicationContext start(Stack stack, Database database) {
        return SpringApplication.run(
                BillingApplication.class,
                "--server.port=0",
                "--server.address=127.0.0.1",
                "--spring.security.user.password=test-only",
                "--once.operator.token=" + TOKEN,
                "--spring.datasource.url=" + database.url(),
                "--spring.datasource.username=" + database.username(),
                "--spring.datasource.password=" + database.password(),
                "--spring.kafka.bootstrap-servers=" + stack.bootstrapServers(),
                "--spring.kafka.security.protocol=SASL_PLAINTEXT",
                "--spring.kafka.properties.sasl.mechanism=PLAIN",
                "--spring.kafka.properties.sasl.jaas.config=" + LOGIN + ";");
    }

    private static long committed(Admin admin, String group, String topic) throws Exception {
        var offset = admin.listConsumerGroupOffsets(group)
                .partitionsToOffsetAndMetadata()
                .get()
                .get(new TopicPartition(topic, 0));
        return offset == null ? 0 : offset.offset();
    }

    private HttpResponse<String> charge(String base, String password) throws Exception {
        return send(HttpRequest.newBuilder(URI.create(base + "/accounts/7/charges"))
                .header(
                        "Authorization",
                        "Basic " + HttpHeaders.encodeBasicAuth("user", password, StandardCharsets.UTF_8))
                .header("Idempotency-Key", "charge-1")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString("{\"amount\":40}")));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
