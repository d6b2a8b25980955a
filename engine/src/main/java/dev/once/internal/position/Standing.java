package dev.once.internal.position;

import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.Partition;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the database says of a consumer at one moment.
 *
 * @param resumes changes each time an operator resumes it
 * @param horizon the time before which the ledger may have forgotten events
 */
public record Standing(
        Instant now, boolean paused, long resumes, @Nullable Instant horizon, Map<Partition, Checkpoint> checkpoints) {

    /** Whether the checkpoint of this record's partition has gone beyond it. */
    public boolean hasPassed(KafkaRecord record) {
        return record.offset()
                < Objects.requireNonNull(checkpoints.get(record.partition())).next();
    }
}
