package dev.once.internal.inbox;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/** The application's Kafka settings, with those that Once's own consumers depend on. */
final class KafkaConfig {

    private KafkaConfig() {}

    static Map<String, Object> of(Map<String, Object> application, String consumer, String group, BatchLimits limits) {
        Map<String, Object> config = new HashMap<>(application);
        config.remove(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG);
        config.remove(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG);
        config.merge(ConsumerConfig.CLIENT_ID_CONFIG, "once-" + consumer, (own, ours) -> own + "-" + ours);
        config.put(ConsumerConfig.GROUP_ID_CONFIG, group);
        config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        // A batch is made of many polls, so a small one costs nothing and keeps the client's own objects short-lived.
        config.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 500);

        config.putIfAbsent(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 2 * limits.bytes());
        // A batch from few partitions has few keys, so more of it folds together before it is written.
        config.putIfAbsent(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, limits.bytes() / 4 * 3);
        // A partition that starts to flow waits for the fetch that the others have under way.
        config.putIfAbsent(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100);
        config.putIfAbsent(ConsumerConfig.METADATA_MAX_AGE_CONFIG, 5_000);
        if (!"consumer".equalsIgnoreCase(String.valueOf(config.get(ConsumerConfig.GROUP_PROTOCOL_CONFIG)))) {
            // A dead instance's partitions move on after 10 s and not 45. A false alarm doubles nothing.
            config.putIfAbsent(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000);
            config.putIfAbsent(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1_000);
        }
        return config;
    }
}
