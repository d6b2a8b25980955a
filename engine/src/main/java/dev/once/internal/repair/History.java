package dev.once.internal.repair;

import dev.once.internal.database.Database;
import dev.once.internal.definition.ConsumerDefinition;
import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.Partition;
import dev.once.internal.position.Broker;
import dev.once.internal.position.Checkpoint;
import dev.once.internal.position.Checkpoints;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What Kafka still holds of the records that a consumer has read. */
public final class History {
    private final ConsumerDefinition consumer;
    private final Map<String, Object> kafkaConfig;
    private final Broker broker;
    private final Database database;

    public History(ConsumerDefinition consumer, Map<String, Object> kafkaConfig, Broker broker, Database database) {
        this.consumer = consumer;
        this.kafkaConfig = kafkaConfig;
        this.broker = broker;
        this.database = database;
    }

    /** One record, or null if Kafka no longer has it. */
    public @Nullable KafkaRecord fetch(Partition partition, long offset) {
        List<Partition> one = List.of(partition);
        if (!broker.partitions(List.of(partition.topic())).contains(partition)
                || offset < Objects.requireNonNull(broker.starts(one).get(partition))
                || offset >= Objects.requireNonNull(broker.readableEnds(one).get(partition))) {
            return null;
        }
        List<KafkaRecord> found = new ArrayList<>();
        try (TopicReader reader = open()) {
            reader.read(partition, offset, offset + 1, (records, offsets) -> found.addAll(records));
        }
        return found.isEmpty() ? null : found.get(0);
    }

    /** The checkpoints of the partitions that exist now. */
    List<Checkpoint> checkpoints() {
        Map<Partition, Checkpoint> all = database.call(new Checkpoints(database.jdbc(), consumer.name())::read)
                .checkpoints();
        return broker.partitions(consumer.topics()).stream()
                .sorted(Comparator.comparing(Partition::topic).thenComparing(Partition::number))
                .map(all::get)
                .filter(Objects::nonNull)
                .toList();
    }

    Broker broker() {
        return broker;
    }

    TopicReader open() {
        return new TopicReader(kafkaConfig);
    }
}
