package dev.once.internal.repair;

import java.time.Instant;
import java.util.Map;

/** One end of the range to replay. */
public sealed interface Bound {

    /** By record timestamp. A range starts at this time, or ends before it. */
    record Time(Instant time) implements Bound {}

    /** By partition number, with the offset itself included at either end. Only the partitions named are replayed. */
    record Offsets(Map<Integer, Long> byPartition) implements Bound {}
}
