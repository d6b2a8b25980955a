package dev.once.internal.envelope;

import java.nio.charset.StandardCharsets;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** A record's bytes, from a topic or from the parking table. It prints as its coordinates, and never as its content. */
@SuppressWarnings("ArrayRecordComponent")
public record KafkaRecord(
        Partition partition,
        long offset,
        long timestamp,
        byte @Nullable [] key,
        byte @Nullable [] value,
        PackedHeaders headers) {

    public static KafkaRecord of(Partition partition, ConsumerRecord<byte[], byte[]> record) {
        return new KafkaRecord(
                partition,
                record.offset(),
                record.timestamp(),
                record.key(),
                record.value(),
                PackedHeaders.of(record.headers()));
    }

    public @Nullable String keyText() {
        return key == null ? null : new String(key, StandardCharsets.UTF_8);
    }

    public int size() {
        return (key == null ? 0 : key.length) + (value == null ? 0 : value.length) + headers.bytes().length;
    }

    @Override
    public String toString() {
        return partition + "@" + offset;
    }
}
