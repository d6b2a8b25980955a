package dev.once.cli.publish;

import dev.once.EventConsumer;
import dev.once.internal.definition.ConsumerDefinition;
import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.PackedHeaders;
import dev.once.internal.envelope.Partition;
import dev.once.internal.envelope.ReadSettings;
import dev.once.internal.envelope.Reading;
import dev.once.internal.envelope.RecordReader;
import dev.once.shop.model.EventType;
import java.util.UUID;
import tools.jackson.databind.json.JsonMapper;

/** Reads a value with the engine's own reader, as the shop's consumers will. */
public final class ShopReader {

    private static final Partition ANYWHERE = new Partition("file", new UUID(0, 0), 0);

    private final RecordReader reader;

    public ShopReader() {
        EventConsumer.Builder shop = EventConsumer.named("shop").topics(ANYWHERE.topic());
        for (EventType type : EventType.incoming()) {
            shop.on(type.typeName(), type.dataClass(), event -> {});
        }
        reader = new RecordReader((ConsumerDefinition) shop.build(), ReadSettings.DEFAULTS, JsonMapper.shared());
    }

    /** The timestamp is the record's, which stands in for a missing time. */
    public Reading read(byte[] value, long timestamp) {
        return reader.read(new KafkaRecord(ANYWHERE, 0, timestamp, null, value, PackedHeaders.NONE));
    }
}
