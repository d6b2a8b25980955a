package dev.once.internal.parking;

import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.KeyTag;
import org.jspecify.annotations.Nullable;

/** The records of one key in one topic, which keep their order. It spans partitions, since a topic may grow. */
public record Lane(String topic, KeyTag key) {

    public static @Nullable Lane of(KafkaRecord record) {
        KeyTag key = KeyTag.of(record.key());
        return key == null ? null : new Lane(record.partition().topic(), key);
    }
}
