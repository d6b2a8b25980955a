package dev.once.cli.publish;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A record that is ready for Kafka.
 *
 * @param cloudEvent whether the value is a structured CloudEvent, and not plain JSON
 */
@SuppressWarnings("ArrayRecordComponent")
public record Outgoing(String topic, String key, byte[] value, boolean cloudEvent) {

    static Outgoing readFrom(DataInput in) throws IOException {
        byte[] value = new byte[in.readInt()];
        in.readFully(value);
        return new Outgoing(in.readUTF(), in.readUTF(), value, in.readBoolean());
    }

    void writeTo(DataOutput out) throws IOException {
        out.writeInt(value.length);
        out.write(value);
        out.writeUTF(topic);
        out.writeUTF(key);
        out.writeBoolean(cloudEvent);
    }
}
