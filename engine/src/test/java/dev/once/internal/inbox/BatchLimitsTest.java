package dev.once.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BatchLimitsTest {

    @Test
    void theDefaultFollowsTheHeapWithinBounds() {
        assertThat(BatchLimits.of(null, (256 << 20) / 3)).isEqualTo(new BatchLimits(10_000, 4 << 20));
        assertThat(BatchLimits.of(null, 512 << 20)).isEqualTo(new BatchLimits(32_768, 6_553_600));
        assertThat(BatchLimits.of(null, Long.MAX_VALUE)).isEqualTo(new BatchLimits(40_000, 8_000_000));
    }

    @Test
    void aSettingOverrulesTheHeapButBytesStayBounded() {
        assertThat(BatchLimits.of(1, Long.MAX_VALUE)).isEqualTo(new BatchLimits(1, 4 << 20));
        assertThat(BatchLimits.of(Integer.MAX_VALUE, 0)).isEqualTo(new BatchLimits(Integer.MAX_VALUE, 8 << 20));
    }
}
