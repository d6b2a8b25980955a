package dev.once.internal.position;

import dev.once.internal.envelope.Partition;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the database says of a consumer at one moment.
 *
 * @param resumes changes each time an operator resumes it
 * @param horizon the time before which the ledger may have forgotten events
 */
public record Standing(
        Instant now, boolean paused, long resumes, @Nullable Instant horizon, Map<Partition, Checkpoint> checkpoints) {}
