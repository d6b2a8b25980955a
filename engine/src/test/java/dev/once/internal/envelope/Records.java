package dev.once.internal.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.EventConsumer;
import dev.once.internal.definition.ConsumerDefinition;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.header.internals.RecordHeaders;
import tools.jackson.databind.json.JsonMapper;

/** Records, and a reader for a consumer of parcels. */
final class Records {
    static final long TIMESTAMP = 1_800_000_000_000L;

    record Box(int weight) {}

    record Parcel(long count, String note, List<Box> boxes) {
        Parcel {
            if (count < 0) {
                throw new IllegalArgumentException("count must not be negative");
            }
        }
    }

    private Records() {}

    static RecordReader reader(ReadSettings settings) {
        EventConsumer consumer = EventConsumer.named("depot")
                .topics("parcels")
                .on("parcel", Parcel.class, event -> {})
                .alias("com.example.Parcel", "parcel")
                .build();
        return new RecordReader((ConsumerDefinition) consumer, settings, JsonMapper.shared());
    }

    static KafkaRecord record(String value, String... headers) {
        return record(value == null ? null : value.getBytes(UTF_8), headers);
    }

    static KafkaRecord record(byte[] value, String... headers) {
        RecordHeaders all = new RecordHeaders();
        for (int i = 0; i < headers.length; i += 2) {
            all.add(headers[i], headers[i + 1] == null ? null : headers[i + 1].getBytes(UTF_8));
        }
        return new KafkaRecord(
                new Partition("parcels", new UUID(0, 0), 0), 0, TIMESTAMP, null, value, PackedHeaders.of(all));
    }

    /** A plain event with these further fields. */
    static KafkaRecord parcel(String fields) {
        return record("{\"eventId\":\"p-1\",\"type\":\"parcel\"," + fields + "}");
    }
}
