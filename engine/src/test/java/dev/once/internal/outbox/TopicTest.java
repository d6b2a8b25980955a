package dev.once.internal.outbox;

import static dev.once.internal.outbox.DeliveryStatus.FAILED;
import static dev.once.internal.outbox.DeliveryStatus.HELD;
import static dev.once.internal.outbox.Service.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.once.internal.cause.CauseScope;
import dev.once.stack.Stack;
import io.cloudevents.CloudEvent;
import io.cloudevents.kafka.CloudEventDeserializer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;

class TopicTest {
    private final Stack stack = Stack.shared();
    private final String topic = "out-" + UUID.randomUUID();

    @Test
    void theCloudEventsSdkReadsEachMessageInItsKeysOrderAndTheRowsGo() {
        stack.createTopic(topic, 4);
        try (Service service = Service.builder()
                .topic("results", topic)
                .set("spring.kafka.producer.acks", "0")
                .start()) {
            Instant before = Instant.now().minusMillis(1);
            UUID id = CauseScope.within(
                    new TestCause(UUID.randomUUID(), false), () -> service.send("results", "first", -1));
            service.sendNumbers("results", 25_000, 50);
            service.awaitEmpty("results");

            List<ConsumerRecord<String, CloudEvent>> records = read(topic);
            assertThat(records).hasSize(25_001);
            records.stream()
                    .collect(Collectors.groupingBy(
                            ConsumerRecord::key,
                            Collectors.mapping(each -> Integer.valueOf(data(each)), Collectors.toList())))
                    .forEach((key, numbers) -> assertThat(numbers).isSorted());
            var first = records.stream()
                    .filter(each -> each.key().equals("first"))
                    .findAny()
                    .orElseThrow();
            assertThat(first.value().getId()).isEqualTo(id.toString());
            assertThat(first.value().getSource()).hasToString("shop");
            assertThat(first.value().getTime().toInstant()).isBetween(before, Instant.now());
            assertThat(first.headers().lastHeader("traceparent").value())
                    .asString(UTF_8)
                    .isEqualTo(TestCause.PARENT);
            assertThat(service.jdbc.queryForObject("select count(*) from once.outbox", Long.class))
                    .isZero();
        }
    }

    @Test
    void aMessageTooLargeForItsTopicFailsAndHoldsOnlyItsKey() throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", stack.bootstrapServers()))) {
            admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(Map.of("max.message.bytes", "5000"))))
                    .all()
                    .get();
        }
        try (Service service = Service.builder().topic("results", topic).start()) {
            List<UUID> ids = service.transaction.execute(tx -> {
                List<UUID> sent = new ArrayList<>();
                for (Object data : List.of(1, "x".repeat(6000), 3, 4)) {
                    sent.add(service.outbox.send("results", "thing.done", "stuck", data));
                }
                service.sendNumbers("results", 200, 10);
                return sent;
            });

            assertThat(service.await(ids.get(1), FAILED).error()).contains("too large");
            service.await(ids.get(3), HELD);
            eventually(() -> assertThat(service.status("results").undelivered()).isEqualTo(3));
            assertThat(read(topic)).hasSize(201);

            service.deliveries.apply(DeliveryAction.DISCARD, DeliveryFilter.of("results", FAILED));
            service.send("results", "stuck", 5);
            service.awaitEmpty("results");
            assertThat(read(topic))
                    .filteredOn(each -> each.key().equals("stuck"))
                    .extracting(TopicTest::data)
                    .containsExactly("1", "3", "4", "5");
        }
    }

    @Test
    void aServiceStartsAndAcceptsWhileKafkaIsDown() {
        stack.createTopic(topic, 1);
        Service.Builder settings =
                Service.builder().topic("results", topic).set("once.destinations.results.timeout", "500ms");
        stack.stopKafka();
        try (Service service = settings.start()) {
            service.sendNumbers("results", 100, 1);
            eventually(() -> assertThat(service.status("results").trouble()).contains("Kafka takes nothing"));
            Instant outageEnds = Instant.now();

            stack.startKafka();

            service.awaitEmpty("results");
            assertThat(read(topic).stream()
                            .map(each -> Integer.valueOf(data(each)))
                            .distinct())
                    .hasSize(100)
                    .isSorted();
            assertThat(read(topic))
                    .allMatch(each -> each.value().getTime().toInstant().isBefore(outageEnds));
            assertThat(service.status("results").trouble()).isNull();
        } finally {
            stack.startKafka();
        }
    }

    static String data(ConsumerRecord<String, CloudEvent> record) {
        return new String(record.value().getData().toBytes(), UTF_8);
    }

    static List<ConsumerRecord<String, CloudEvent>> read(String topic) {
        try (var consumer = new KafkaConsumer<>(
                Map.<String, Object>of("bootstrap.servers", Stack.shared().bootstrapServers(), "fetch.max.wait.ms", 10),
                new StringDeserializer(),
                new CloudEventDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            long total = consumer.endOffsets(partitions).values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
            List<ConsumerRecord<String, CloudEvent>> records = new ArrayList<>();
            while (records.size() < total) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
            return records;
        }
    }
}
