package dev.once.shop.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.once.stack.Stack;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

class TopicCreatorTest {

    @Test
    void missingTopicsAreMadeOnceTheBrokerIsUpAndOthersAreLeftAlone() throws Exception {
        Stack stack = Stack.shared();
        stack.createTopic("old", 2);
        Map<String, Object> client = Map.of("bootstrap.servers", stack.bootstrapServers(), "max.request.size", 9 << 20);
        stack.stopKafka();

        try (var creator = TopicCreator.start(client, List.of("old", "new"));
                Admin admin = Admin.create(client);
                var producer = new KafkaProducer<>(client, new ByteArraySerializer(), new ByteArraySerializer())) {
            assertThatThrownBy(() -> creator.requireReady("new")).hasMessageContaining("has not been reached");
            creator.requireReady("not-ours");
            stack.startKafka();
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> admin.listTopics().names().get().contains("new"));

            creator.requireReady("new");
            var topics =
                    admin.describeTopics(List.of("old", "new")).allTopicNames().get();
            assertThat(topics.get("old").partitions()).hasSize(2);
            assertThat(topics.get("new").partitions()).hasSize(8);
            assertThat(producer.send(new ProducerRecord<>("new", new byte[8 << 20]))
                            .get()
                            .offset())
                    .isZero();
        }
    }
}
