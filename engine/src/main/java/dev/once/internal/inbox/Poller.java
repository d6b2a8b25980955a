package dev.once.internal.inbox;

import dev.once.internal.batch.Item;
import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.RationedBytes;
import dev.once.internal.position.Position;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One membership of the Kafka group. It fills the backlogs and reports their progress. It never waits for the database
 * or a handler, so however slow those are, the group stays calm.
 */
final class Poller implements ConsumerRebalanceListener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration GOODBYE = Duration.ofSeconds(3);
    private static final long COMMIT_EVERY_NANOS = Duration.ofMillis(200).toNanos();

    private final RationedBytes bytes = new RationedBytes();
    private final KafkaConsumer<byte[], byte[]> kafka;
    private final Backlogs backlogs;
    private final Consumer<Item> readAhead;
    private final Consumer<Position> onTruncation;
    private final Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();
    private final Set<TopicPartition> halted = new HashSet<>();
    private long lastCommit = System.nanoTime();
    private boolean joined;

    /**
     * Joins the group on the first poll.
     *
     * @param readAhead reads a record whose partition is busy, while the batch before it commits
     * @param onTruncation hears where a partition's log parted from what was read of it
     */
    Poller(
            Map<String, Object> config,
            List<String> topics,
            Backlogs backlogs,
            Consumer<Item> readAhead,
            Consumer<Position> onTruncation) {
        this.kafka = new KafkaConsumer<>(config, bytes, bytes);
        this.backlogs = backlogs;
        this.readAhead = readAhead;
        this.onTruncation = onTruncation;
        kafka.subscribe(topics, this);
    }

    boolean hasJoined() {
        return joined || kafka.groupMetadata().generationId() > 0;
    }

    void poll() throws InterruptedException {
        steer(backlogs.steer(POLL.toMillis()));
        try {
            bytes.renew();
            ConsumerRecords<byte[], byte[]> records = kafka.poll(halted.isEmpty() ? POLL : POLL.dividedBy(10));
            records.nextOffsets().forEach((partition, next) -> offer(partition, records.records(partition), next));
        } catch (OffsetOutOfRangeException e) {
            e.partitions().forEach(partition -> exhaust(partition, e));
        }
        if (System.nanoTime() - lastCommit > COMMIT_EVERY_NANOS) {
            lastCommit = System.nanoTime();
            Map<TopicPartition, OffsetAndMetadata> news = uncommitted();
            if (!news.isEmpty()) {
                kafka.commitAsync(news, (offsets, failure) -> committed.putAll(failure == null ? news : Map.of()));
            }
        }
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        joined = true;
        // With no position at all the client would look for one, and fail where the group has none.
        partitions.forEach(partition -> kafka.seek(partition, 0));
        kafka.pause(partitions);
        halted.addAll(partitions);
        backlogs.assign(partitions);
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        Map<TopicPartition, OffsetAndMetadata> news = uncommitted();
        try {
            if (!news.isEmpty()) {
                kafka.commitSync(news, GOODBYE);
            }
        } catch (KafkaException e) {
            LOG.debug("The group's offsets stay behind the checkpoints; the ledger absorbs the difference", e);
        }
        onPartitionsLost(partitions);
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        backlogs.revoke(partitions);
        halted.removeAll(partitions);
        committed.keySet().removeAll(partitions);
    }

    @Override
    public void close() {
        Set<TopicPartition> assigned = kafka.assignment();
        try {
            kafka.close(CloseOptions.timeout(GOODBYE));
        } finally {
            backlogs.revoke(assigned);
        }
    }

    private void steer(Backlogs.Steering steering) {
        steering.seeks().forEach(position -> kafka.seek(position.partition().inKafka(), position.inKafka()));
        if (!halted.equals(steering.halted())) {
            halted.removeAll(steering.halted());
            kafka.resume(halted);
            kafka.pause(steering.halted());
            halted.clear();
            halted.addAll(steering.halted());
        }
    }

    private void offer(TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> records, OffsetAndMetadata next) {
        Backlog backlog = backlogs.of(partition);
        if (backlog == null) {
            return;
        }
        List<Item> items = new ArrayList<>(records.size() + 1);
        long follows = backlogs.fetched(backlog);
        boolean withheld = false;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            withheld = RationedBytes.isWithheld(record);
            if (withheld) {
                break;
            }
            items.add(Item.live(
                    KafkaRecord.of(backlog.partition, record),
                    follows,
                    record.leaderEpoch().orElse(null)));
            follows = record.offset() + 1;
        }
        if (!withheld && next.offset() > follows) {
            items.add(Item.marker(
                    new Position(
                            backlog.partition, next.offset(), next.leaderEpoch().orElse(null)),
                    follows));
        }
        if (backlogs.isBusy(backlog)) {
            items.forEach(readAhead);
        }
        backlogs.offer(backlog, items, withheld);
    }

    private void exhaust(TopicPartition partition, OffsetOutOfRangeException cause) {
        Backlog backlog = backlogs.of(partition);
        kafka.seek(partition, 0);
        kafka.pause(List.of(partition));
        halted.add(partition);
        if (backlog == null) {
            return;
        }
        OffsetAndMetadata parted = cause instanceof LogTruncationException cut
                ? cut.divergentOffsets().get(partition)
                : null;
        if (parted != null) {
            onTruncation.accept(new Position(backlog.partition, parted.offset(), null));
        }
        backlogs.exhaust(backlog);
    }

    /** The group's offsets follow the checkpoints, so that the usual lag tools tell the truth. */
    private Map<TopicPartition, OffsetAndMetadata> uncommitted() {
        Map<TopicPartition, OffsetAndMetadata> news = new HashMap<>();
        for (Position done : backlogs.done()) {
            if (!done.inKafka().equals(committed.get(done.partition().inKafka()))) {
                news.put(done.partition().inKafka(), done.inKafka());
            }
        }
        return news;
    }
}
