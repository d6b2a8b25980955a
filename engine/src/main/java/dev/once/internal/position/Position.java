package dev.once.internal.position;

import dev.once.internal.envelope.Partition;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/** The next offset to read. By the leader epoch of the record before it, Kafka can tell if the log was cut since. */
public record Position(
        Partition partition, long offset, @Nullable Integer leaderEpoch) {

    public OffsetAndMetadata inKafka() {
        return new OffsetAndMetadata(offset, Optional.ofNullable(leaderEpoch), "");
    }
}
