package dev.once.cli.publish;

import dev.once.cli.Failure;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;

/** Records kept in a temporary file that has no name, so nothing is left of it however the process ends. */
final class Spool implements AutoCloseable {

    private static final int BUFFER_BYTES = 1 << 16;

    private final FileChannel file;
    private final DataOutputStream out;
    private long count;

    Spool() {
        try {
            file = FileChannel.open(
                    Files.createTempFile("once-publish-", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(e);
        }
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
    }

    void add(Outgoing record) {
        try {
            out.writeUTF(record.topic());
            out.writeUTF(record.key());
            out.writeInt(record.value().length);
            out.write(record.value());
            out.writeBoolean(record.cloudEvent());
            count++;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    long count() {
        return count;
    }

    /** Reads from the start. No record may be added after this. */
    void forEach(Consumer<Outgoing> action) {
        try {
            out.flush();
            var in = new DataInputStream(
                    new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES));
            for (long read = 0; read < count; read++) {
                action.accept(new Outgoing(in.readUTF(), in.readUTF(), in.readNBytes(in.readInt()), in.readBoolean()));
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static Failure failure(IOException e) {
        return Failure.of("Cannot keep the checked events in " + System.getProperty("java.io.tmpdir") + ": " + e
                + ". Make room there, or choose another folder with ONCE_JAVA_OPTS=-Djava.io.tmpdir=FOLDER.");
    }
}
