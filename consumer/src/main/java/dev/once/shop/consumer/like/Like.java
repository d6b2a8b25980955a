package dev.once.shop.consumer.like;

import dev.once.shop.model.LikeAdded;
import dev.once.shop.model.LikeEvent;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The rules of likes: whether a user likes a product, as of an event's time. */
public record Like(boolean liked, Instant time) {

    public static Like of(LikeEvent event, Instant time) {
        return new Like(event instanceof LikeAdded, time);
    }

    /** The latest event time wins, and on a tie the later record, which is this one. */
    public Like over(@Nullable Like known) {
        return known != null && known.time.isAfter(time) ? known : this;
    }

    /** How the product's count moves when this replaces {@code before}. */
    public int countChange(@Nullable Like before) {
        return (liked ? 1 : 0) - (before != null && before.liked ? 1 : 0);
    }

    public long second() {
        return time.getEpochSecond();
    }

    @SuppressWarnings("JavaInstantGetSecondsGetNano") // It is stored beside second().
    public int nano() {
        return time.getNano();
    }

    public @Nullable Instant deletedAt() {
        return liked ? null : time;
    }
}
