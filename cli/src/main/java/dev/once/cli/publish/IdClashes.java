package dev.once.cli.publish;

import dev.once.internal.envelope.Envelope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Finds rows that share an id and differ in their data. Ids go to disk in parts, and one part is in memory at a time. */
final class IdClashes implements AutoCloseable {

    private static final int PARTS = 128;

    private record Version(long fingerprint, String place) {}

    private final Map<Integer, ScratchFile> parts = new HashMap<>();

    void add(String topic, Envelope event, String place) {
        UUID key = event.identity().key();
        parts.computeIfAbsent(Math.floorMod(key.hashCode(), PARTS), part -> new ScratchFile())
                .add(out -> {
                    // Each topic has its own consumer, and so its own ids.
                    out.writeLong(key.getMostSignificantBits() + topic.hashCode());
                    out.writeLong(key.getLeastSignificantBits());
                    out.writeLong(event.fingerprint());
                    out.writeUTF(place);
                });
    }

    /** Up to this many of them, in words. */
    List<String> find(int limit) {
        List<String> clashes = new ArrayList<>();
        for (ScratchFile part : parts.values()) {
            Map<UUID, Version> firsts = new HashMap<>();
            part.forEach(in -> {
                UUID key = new UUID(in.readLong(), in.readLong());
                Version version = new Version(in.readLong(), in.readUTF());
                Version first = firsts.putIfAbsent(key, version);
                if (first != null && first.fingerprint != version.fingerprint && clashes.size() < limit) {
                    clashes.add(version.place + ": has the id of " + first.place + ", but another type or other data");
                }
            });
        }
        return clashes;
    }

    @Override
    public void close() {
        parts.values().forEach(ScratchFile::close);
    }
}
