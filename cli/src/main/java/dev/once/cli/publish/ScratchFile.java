package dev.once.cli.publish;

import dev.once.cli.Failure;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Entries in a temporary file that has no name, so nothing is left of it however the process ends. */
final class ScratchFile implements AutoCloseable {

    interface Entry<T> {
        void transfer(T stream) throws IOException;
    }

    private static final int BUFFER_BYTES = 1 << 15;

    private final FileChannel file;
    private final DataOutputStream out;
    private long count;

    ScratchFile() {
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

    void add(Entry<DataOutput> writer) {
        try {
            writer.transfer(out);
            count++;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    long count() {
        return count;
    }

    /** Reads from the start. No entry may be added after this. */
    void forEach(Entry<DataInput> reader) {
        try {
            out.flush();
            var in = new DataInputStream(
                    new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES));
            for (long read = 0; read < count; read++) {
                reader.transfer(in);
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
