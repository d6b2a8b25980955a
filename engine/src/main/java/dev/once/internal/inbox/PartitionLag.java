package dev.once.internal.inbox;

import dev.once.internal.envelope.Partition;

/** How far a consumer is behind in a partition, by its checkpoint. */
public record PartitionLag(Partition partition, long checkpoint, long end) {

    public long lag() {
        return Math.max(0, end - checkpoint);
    }
}
