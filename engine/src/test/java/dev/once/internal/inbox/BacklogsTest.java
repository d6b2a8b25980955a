package dev.once.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.once.internal.batch.Item;
import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.PackedHeaders;
import dev.once.internal.envelope.Partition;
import dev.once.internal.position.Position;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BacklogsTest {

    @Test
    void onePartitionLeavesRoomForTheOthersToBeReadAhead() throws InterruptedException {
        Partition deep = new Partition("t", new UUID(1, 1), 0);
        Partition other = new Partition("t", new UUID(1, 1), 1);
        Backlogs backlogs = new Backlogs("c", new BatchLimits(1_000, 4 << 20));
        backlogs.assign(List.of(deep.inKafka(), other.inKafka()));
        backlogs.place(new Position(deep, 0, null));
        backlogs.place(new Position(other, 0, null));
        assertThat(backlogs.steer(0).halted()).isEmpty();

        backlogs.offer(
                backlogs.of(deep.inKafka()),
                LongStream.range(0, 1_000)
                        .mapToObj(
                                at -> Item.live(new KafkaRecord(deep, at, 0, null, null, PackedHeaders.NONE), at, null))
                        .toList(),
                false);

        assertThat(backlogs.steer(0).halted()).containsExactly(deep.inKafka());
    }
}
