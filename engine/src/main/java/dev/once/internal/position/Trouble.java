package dev.once.internal.position;

import dev.once.internal.envelope.Partition;
import org.jspecify.annotations.Nullable;

/**
 * Something that keeps a consumer, or one of its partitions, from consuming.
 *
 * @param message what happened, where, and what to do; it quotes no record
 * @param from where a gap starts, or the offset that is stuck
 * @param to where reading would go on after a gap
 */
public record Trouble(Kind kind, String message, @Nullable Partition partition, long from, long to) {

    public enum Kind {
        STARTING,
        PAUSED,
        STOPPED,
        NEEDS_START,
        GAP,
        STUCK,
        RETRYING,
        DATABASE,
        KAFKA,
        TOPIC_MISSING
    }

    public static Trouble of(Kind kind, String message) {
        return new Trouble(kind, message, null, 0, 0);
    }
}
