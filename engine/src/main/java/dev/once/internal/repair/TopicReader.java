package dev.once.internal.repair;

import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.Partition;
import dev.once.internal.envelope.RationedBytes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads stretches of partitions outside the consumer's group. For one thread. */
public final class TopicReader implements AutoCloseable {
    private static final int BATCH_RECORDS = 5_000;
    private static final int BATCH_BYTES = 4 * 1024 * 1024;
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    /** Takes the records of a stretch, a batch at a time. */
    @FunctionalInterface
    public interface Sink {

        /** Returns whether to go on. The batch covers so many offsets, some of which may hold no record. */
        boolean take(List<KafkaRecord> records, long offsets);
    }

    private final RationedBytes bytes = new RationedBytes();
    private final KafkaConsumer<byte[], byte[]> kafka;

    public TopicReader(Map<String, Object> consumerConfig) {
        Map<String, Object> config = new HashMap<>(consumerConfig);
        List.of(
                        ConsumerConfig.GROUP_ID_CONFIG,
                        ConsumerConfig.GROUP_INSTANCE_ID_CONFIG,
                        ConsumerConfig.CLIENT_ID_CONFIG)
                .forEach(config::remove);
        kafka = new KafkaConsumer<>(config, bytes, bytes);
    }

    /** Reads from one offset up to another, which is left out. Returns false if the sink wanted no more. */
    public boolean read(Partition partition, long from, long to, Sink sink) {
        if (from >= to) {
            return true;
        }
        kafka.assign(List.of(partition.inKafka()));
        kafka.seek(partition.inKafka(), from);
        for (long position = from; position < to; ) {
            List<KafkaRecord> batch = new ArrayList<>();
            long next = fill(batch, partition, position, to);
            if (!sink.take(batch, next - position)) {
                return false;
            }
            position = next;
        }
        return true;
    }

    @Override
    public void close() {
        kafka.close(CloseOptions.timeout(Duration.ZERO));
    }

    private long fill(List<KafkaRecord> batch, Partition partition, long from, long to) {
        long position = from;
        long size = 0;
        while (position < to && batch.size() < BATCH_RECORDS && size < BATCH_BYTES) {
            bytes.renew();
            for (ConsumerRecord<byte[], byte[]> record : kafka.poll(PATIENCE)) {
                if (record.offset() >= to || RationedBytes.isWithheld(record)) {
                    kafka.seek(partition.inKafka(), record.offset());
                    break;
                }
                batch.add(KafkaRecord.of(partition, record));
                size += batch.get(batch.size() - 1).size();
            }
            long reached = kafka.position(partition.inKafka(), PATIENCE);
            if (reached == position) {
                throw new TimeoutException("Kafka gave nothing for " + partition + " at offset " + position);
            }
            position = reached;
        }
        return Math.min(position, to);
    }
}
