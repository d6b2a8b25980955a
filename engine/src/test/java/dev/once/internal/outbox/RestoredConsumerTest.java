package dev.once.internal.outbox;

import static dev.once.internal.outbox.DeliveryStatus.UNKNOWN;
import static dev.once.internal.outbox.Service.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.once.EventConsumer;
import dev.once.Outbox;
import dev.once.stack.Database;
import dev.once.stack.Stack;
import dev.once.stack.sandbox.Partner;
import dev.once.stack.sandbox.Received;
import dev.once.stack.sandbox.SandboxPartner;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class RestoredConsumerTest {
    private final Stack stack = Stack.shared();
    private final String topic = "paid-" + UUID.randomUUID();

    record Paid(long amount) {}

    @Test
    void messagesKeepTheirIdsAndAreUnknownWhereARepeatWouldHurt() throws Exception {
        stack.createTopic(topic, 1);
        Database live = stack.freshDatabase();
        try (Partner careful =
                        SandboxPartner.named("careful").deduplicating(true).start();
                Partner careless = SandboxPartner.named("careless").start()) {
            try (Service service = start(live, careful, careless)) {
                service.deliveries.pause("careless", "so that the backup has a queued message");
                publish("in-the-backup");
                eventually(() -> assertThat(careful.effects()).isEqualTo(1));
                service.awaitEmpty("careful");
                service.context.getBean(Relay.class).stop();
                service.deliveries.resume("careless");
            }
            Database backup = copy(live);
            try (Service service = start(live, careful, careless)) {
                publish("after-the-backup");
                eventually(
                        () -> assertThat(careless.effects() + careful.effects()).isEqualTo(4));
                service.awaitEmpty("careful");
            }

            try (Service restored = start(backup, careful, careless)) {
                eventually(() -> assertThat(careful.repeats()).isEqualTo(1));
                publish("after-the-restore");
                eventually(
                        () -> assertThat(careless.effects() + careful.effects()).isEqualTo(6));

                assertThat(restored.deliveries.list(DeliveryFilter.of("careless", UNKNOWN), null, 10))
                        .extracting(delivery -> delivery.id().toString())
                        .containsExactlyInAnyOrderElementsOf(careless.received().stream()
                                .limit(2)
                                .map(Received::id)
                                .toList());
                assertThat(careless.repeats()).isZero();
            }
        }
    }

    private Service start(Database database, Partner careful, Partner careless) {
        return Service.on(database)
                .set("spring.kafka.bootstrap-servers", stack.bootstrapServers())
                .set("once.consumers.billing.group", topic)
                .set(careful.settings())
                .set(careless.settings())
                .beans(context ->
                        context.registerBean(EventConsumer.class, () -> billing(context.getBean(Outbox.class))))
                .start();
    }

    private EventConsumer billing(Outbox outbox) {
        return EventConsumer.named("billing")
                .topics(topic)
                .on("paid", Paid.class, event -> {
                    outbox.send("careful", "booked", event.key(), event.data());
                    outbox.send("careless", "booked", event.key(), event.data());
                })
                .build();
    }

    private void publish(String id) throws Exception {
        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", stack.bootstrapServers()),
                new StringSerializer(),
                new StringSerializer())) {
            String event = "{\"eventId\":\"" + id + "\",\"type\":\"paid\",\"amount\":5}";
            producer.send(new ProducerRecord<>(topic, id, event)).get();
        }
    }

    private Database copy(Database original) throws SQLException {
        String name = original.url().substring(original.url().lastIndexOf('/') + 1);
        try (Connection connection = stack.database("postgres").connect();
                Statement statement = connection.createStatement()) {
            statement.execute("create database " + name + "_backup template " + name);
        }
        return new Database(original.url() + "_backup", original.username(), original.password());
    }
}
