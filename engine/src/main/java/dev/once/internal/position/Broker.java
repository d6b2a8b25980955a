package dev.once.internal.position;

import dev.once.internal.envelope.Partition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Asks Kafka about topics and offsets. Each question is answered, or fails, within five seconds. */
public final class Broker implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 5_000;

    private final Map<String, Object> config;
    private @Nullable Admin admin;

    /** Connects as a consumer with this configuration would. */
    public Broker(Map<String, Object> consumerConfig) {
        config = new HashMap<>(consumerConfig);
        config.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS);
        config.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS);
    }

    /** The partitions of those topics that exist. */
    public List<Partition> partitions(Collection<String> topics) {
        List<Partition> partitions = new ArrayList<>();
        for (KafkaFuture<TopicDescription> answer :
                admin().describeTopics(topics).topicNameValues().values()) {
            try {
                TopicDescription topic = await(answer);
                Uuid id = topic.topicId();
                UUID topicId = new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits());
                topic.partitions()
                        .forEach(info -> partitions.add(new Partition(topic.name(), topicId, info.partition())));
            } catch (CompletionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
            }
        }
        return partitions;
    }

    public Map<Partition, Long> starts(Collection<Partition> partitions) {
        return offsets(partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** Where each log ends, open transactions included. */
    public Map<Partition, Long> ends(Collection<Partition> partitions) {
        return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** How far a consumer can read now. */
    public Map<Partition, Long> readableEnds(Collection<Partition> partitions) {
        return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    }

    /** The first offset at or after a time, or -1 where there is none. */
    public Map<Partition, Long> offsetsAt(Collection<Partition> partitions, long epochMillis) {
        return offsets(partitions, OffsetSpec.forTimestamp(epochMillis), IsolationLevel.READ_UNCOMMITTED);
    }

    Map<TopicPartition, Long> groupOffsets(String group) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        await(admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .forEach((partition, committed) -> {
                    if (committed != null) {
                        offsets.put(partition, committed.offset());
                    }
                });
        return offsets;
    }

    @Override
    public synchronized void close() {
        if (admin != null) {
            admin.close(Duration.ZERO);
            admin = null;
        }
    }

    private Map<Partition, Long> offsets(Collection<Partition> partitions, OffsetSpec which, IsolationLevel isolation) {
        Map<TopicPartition, OffsetSpec> question = new HashMap<>();
        partitions.forEach(partition -> question.put(partition.inKafka(), which));
        var answer = admin().listOffsets(question, new ListOffsetsOptions(isolation));
        Map<Partition, Long> offsets = new HashMap<>();
        partitions.forEach(partition -> offsets.put(
                partition, await(answer.partitionResult(partition.inKafka())).offset()));
        return offsets;
    }

    // Made on first use, since making it fails while the broker's name does not resolve.
    private synchronized Admin admin() {
        if (admin == null) {
            admin = Admin.create(config);
        }
        return admin;
    }

    private static <T> T await(KafkaFuture<T> answer) {
        return answer.toCompletionStage().toCompletableFuture().join();
    }
}
