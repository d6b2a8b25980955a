package dev.once.shop.consumer.like;

import dev.once.shop.model.LikeAdded;
import dev.once.shop.model.LikeEvent;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The rules of likes: whether a user likes a product, as of an event's time and its record's place. */
public record Like(boolean liked, long second, int nano, int partition, long offset) {

    public Like(boolean liked, Instant time, int partition, long offset) {
        this(liked, time.getEpochSecond(), time.getNano(), partition, offset);
    }

    public static Like of(LikeEvent event, Instant time, int partition, long offset) {
        return new Like(event instanceof LikeAdded, time, partition, offset);
    }

    /**
     * The latest event time wins, and on a tie the later record. That is this one, unless it is an earlier record of the
     * same partition that was redriven or replayed.
     */
    public Like over(@Nullable Like known) {
        if (known == null) {
            return this;
        }
        boolean earlierRecord = partition == known.partition && offset < known.offset;
        int byTime = second != known.second ? Long.compare(second, known.second) : Integer.compare(nano, known.nano);
        return byTime < 0 || (byTime == 0 && earlierRecord) ? known : this;
    }

    /** How the product's count moves when this replaces {@code before}. */
    public int countChange(@Nullable Like before) {
        return (liked ? 1 : 0) - (before != null && before.liked ? 1 : 0);
    }

    public @Nullable Instant deletedAt() {
        return liked ? null : Instant.ofEpochSecond(second, nano);
    }
}
