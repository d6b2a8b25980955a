package dev.once.internal.outbox;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes a producer for each topic, so that one that is stuck fills no buffer of another. */
final class Producers {
    private final Supplier<Map<String, Object>> applicationSettings;
    private final List<TopicCheck> checks;

    Producers(Supplier<Map<String, Object>> applicationSettings, List<TopicCheck> checks) {
        this.checks = checks;
        this.applicationSettings = applicationSettings;
    }

    Producer<byte[], byte[]> open(Route.Topic route) {
        checks.forEach(check -> check.requireReady(route.topic()));
        Map<String, Object> settings = new HashMap<>(applicationSettings.get());
        settings.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, 128 << 10);
        settings.putIfAbsent(ProducerConfig.LINGER_MS_CONFIG, 2);
        // Above the largest message, which leaves the verdict to the topic.
        settings.putIfAbsent(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, 10 << 20);
        settings.computeIfPresent(ProducerConfig.CLIENT_ID_CONFIG, (name, id) -> id + "-once-" + route.name());

        settings.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
        settings.remove(ProducerConfig.PARTITIONER_IGNORE_KEYS_CONFIG);
        settings.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
        settings.put(ProducerConfig.ACKS_CONFIG, "all");
        settings.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 5);
        settings.put(ProducerConfig.RETRIES_CONFIG, Integer.MAX_VALUE);
        settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Integer.MAX_VALUE);
        settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, route.timeout().toMillis());
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }
}
