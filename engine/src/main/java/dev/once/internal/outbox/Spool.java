package dev.once.internal.outbox;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A list of messages that overflows into a temporary file. It cannot overflow into the table: those rows would draw their
 * positions too early, and a rollback to a savepoint would take older messages with it.
 */
final class Spool implements AutoCloseable {
    // Room for the messages of a batch, whose size follows the heap too.
    private static final long MAX_HEAP_BYTES = (Runtime.getRuntime().maxMemory() < 512 << 20 ? 16L : 32L) << 20;

    private final List<NewMessage> newest = new ArrayList<>();
    private final List<Long> chunkOffsets = new ArrayList<>();
    private final BitSet dropped = new BitSet(0);
    private @Nullable FileChannel file;
    private long heapBytes;
    private int size;

    /** How many were ever added, dropped ones included. */
    int size() {
        return size;
    }

    void add(NewMessage message) {
        if (heapBytes > MAX_HEAP_BYTES) {
            overflow();
        }
        newest.add(message);
        heapBytes += message.heapBytes();
        size++;
    }

    void dropFrom(int index) {
        dropped.set(index, size);
    }

    /** Hands over the messages from this index on, in order, in as few lists as memory allows. */
    void forEachChunk(int from, Consumer<List<NewMessage>> writer) {
        int index = 0;
        if (file != null) {
            for (long offset : chunkOffsets) {
                List<NewMessage> chunk = read(file, offset);
                writer.accept(kept(chunk, index, from));
                index += chunk.size();
            }
        }
        writer.accept(kept(newest, index, from));
    }

    private List<NewMessage> kept(List<NewMessage> chunk, int firstIndex, int from) {
        List<NewMessage> kept = new ArrayList<>(chunk.size());
        for (int i = Math.max(0, from - firstIndex); i < chunk.size(); i++) {
            if (!dropped.get(firstIndex + i)) {
                kept.add(chunk.get(i));
            }
        }
        return kept;
    }

    private void overflow() {
        try {
            if (file == null) {
                file = FileChannel.open(Files.createTempFile("once-outbox", null), READ, WRITE, DELETE_ON_CLOSE);
            }
            long offset = file.size();
            var out = new ObjectOutputStream(new BufferedOutputStream(Channels.newOutputStream(file.position(offset))));
            out.writeObject(newest.toArray(NewMessage[]::new));
            out.flush();
            chunkOffsets.add(offset);
        } catch (IOException e) {
            throw new UncheckedIOException("A transaction's messages outgrew memory, and java.io.tmpdir failed", e);
        }
        newest.clear();
        heapBytes = 0;
    }

    private static List<NewMessage> read(FileChannel file, long offset) {
        try {
            var in = new ObjectInputStream(new BufferedInputStream(Channels.newInputStream(file.position(offset))));
            return Arrays.asList((NewMessage[]) in.readObject());
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException("A transaction's messages could not be read back from java.io.tmpdir", e);
        }
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
