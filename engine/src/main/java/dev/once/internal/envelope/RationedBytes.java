package dev.once.internal.envelope;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Copies keys and values until a poll has brought enough, and withholds the rest, which must be fetched again. Kafka
 * limits a fetch by its compressed size, so without this one poll could unpack gigabytes.
 */
public final class RationedBytes implements Deserializer<byte[]> {
    private static final long BYTES_A_POLL = 16 * 1024 * 1024;
    private static final byte[] WITHHELD = new byte[0];

    private long taken;

    public static boolean isWithheld(ConsumerRecord<byte[], byte[]> record) {
        return record.key() == WITHHELD || record.value() == WITHHELD;
    }

    /** Called before each poll. */
    public void renew() {
        taken = 0;
    }

    @Override
    public byte @Nullable [] deserialize(String topic, Headers headers, @Nullable ByteBuffer data) {
        if (data == null) {
            return null;
        }
        if (taken >= BYTES_A_POLL) {
            // A header that has not been read keeps the whole unpacked record in memory.
            Arrays.stream(headers.toArray()).forEach(header -> headers.remove(header.key()));
            return WITHHELD;
        }
        taken += data.remaining();
        for (Header header : headers) {
            taken += header.value() == null ? 0 : header.value().length;
        }
        return Utils.toArray(data);
    }

    @Override
    public byte @Nullable [] deserialize(String topic, byte @Nullable [] data) {
        return data;
    }
}
