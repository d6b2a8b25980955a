package dev.once.shop.consumer.like;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class LikeTest {
    private static final Like ADDED = new Like(true, Instant.EPOCH, 0, 5);
    private static final Like REMOVED = new Like(false, Instant.EPOCH, 0, 5);

    @Test
    void theLatestTimeWinsAndOnATieTheLaterRecord() {
        Like removedLater = new Like(false, Instant.EPOCH.plusNanos(1), 0, 1);
        assertThat(ADDED.over(removedLater)).isEqualTo(removedLater);
        assertThat(removedLater.over(ADDED)).isEqualTo(removedLater);
        assertThat(ADDED.over(REMOVED)).isEqualTo(ADDED);
        assertThat(REMOVED.over(ADDED)).isEqualTo(REMOVED);
    }

    @Test
    void aRedrivenRecordLosesATieToALaterOneOfItsPartition() {
        assertThat(new Like(true, Instant.EPOCH, 0, 4).over(REMOVED)).isEqualTo(REMOVED);
        assertThat(new Like(true, Instant.EPOCH, 0, 6).over(REMOVED).liked()).isTrue();
        assertThat(new Like(true, Instant.EPOCH, 1, 4).over(REMOVED).liked()).isTrue();
    }

    @Test
    void theCountMovesOnlyOnARealChange() {
        assertThat(ADDED.countChange(null)).isEqualTo(1);
        assertThat(ADDED.countChange(REMOVED)).isEqualTo(1);
        assertThat(ADDED.countChange(ADDED)).isZero();
        assertThat(REMOVED.countChange(null)).isZero();
        assertThat(REMOVED.countChange(ADDED)).isEqualTo(-1);
    }
}
