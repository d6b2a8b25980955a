package dev.once.internal.envelope;

import java.util.UUID;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A partition of one life of a topic. A topic that is made again has the same name and another id. */
public record Partition(String topic, UUID topicId, int number) {

    public TopicPartition inKafka() {
        return new TopicPartition(topic, number);
    }

    // Spelt out because each record of a batch is compared, and the generated methods are slow to compile.
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Partition that
                        && number == that.number
                        && topicId.equals(that.topicId)
                        && topic.equals(that.topic));
    }

    @Override
    public int hashCode() {
        return 31 * topicId.hashCode() + number;
    }

    @Override
    public String toString() {
        return topic + "-" + number;
    }
}
