package dev.once.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.PackedHeaders;
import dev.once.internal.envelope.Partition;
import java.time.Instant;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** One of the user's events. They are numbered from 1, and happen a second apart. */
record Sample(int number, @Nullable String key, String type, Object data) {

    /** As a binary CloudEvent. */
    KafkaRecord toRecord(Partition partition, long offset, Instant start, JsonMapper mapper) {
        RecordHeaders headers = new RecordHeaders();
        headers.add("ce_id", ("event-" + number).getBytes(UTF_8));
        headers.add("ce_source", "/crash-test".getBytes(UTF_8));
        headers.add("ce_type", type.getBytes(UTF_8));
        return new KafkaRecord(
                partition,
                offset,
                start.plusSeconds(number).toEpochMilli(),
                key == null ? null : key.getBytes(UTF_8),
                data instanceof String json ? json.getBytes(UTF_8) : mapper.writeValueAsBytes(data),
                PackedHeaders.of(headers));
    }
}
