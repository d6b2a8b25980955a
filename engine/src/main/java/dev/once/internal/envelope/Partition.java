package dev.once.internal.envelope;

import java.util.UUID;
import org.apache.kafka.common.TopicPartition;

/** A partition of one life of a topic. A topic that is made again has the same name and another id. */
public record Partition(String topic, UUID topicId, int number) {

    public TopicPartition inKafka() {
        return new TopicPartition(topic, number);
    }

    @Override
    public String toString() {
        return topic + "-" + number;
    }
}
