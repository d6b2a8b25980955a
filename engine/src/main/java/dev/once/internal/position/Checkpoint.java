package dev.once.internal.position;

import dev.once.internal.envelope.Partition;
import org.jspecify.annotations.Nullable;

/** A row of {@code once.checkpoint}, where its columns are explained. */
public record Checkpoint(
        Partition partition,
        long floor,
        long next,
        @Nullable Integer leaderEpoch,
        long restoredTo,
        @Nullable Long truncatedTo,
        @Nullable Long skipOffset) {}
