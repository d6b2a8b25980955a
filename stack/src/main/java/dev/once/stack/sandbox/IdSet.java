package dev.once.stack.sandbox;

import java.nio.charset.StandardCharsets;
import java.util.UUID;

/** Remembers ids by a 64-bit digest, in about 20 bytes each, since a soak run sends millions. */
final class IdSet {
    private long[] slots = new long[1024];
    private int size;

    /** Returns whether the id is new. */
    boolean add(String id) {
        if (size * 3L > slots.length * 2L) {
            long[] old = slots;
            slots = new long[old.length * 2];
            for (long digest : old) {
                insert(digest);
            }
        }
        UUID digest = UUID.nameUUIDFromBytes(id.getBytes(StandardCharsets.UTF_8));
        boolean added = insert(digest.getMostSignificantBits() ^ digest.getLeastSignificantBits());
        size += added ? 1 : 0;
        return added;
    }

    private boolean insert(long digest) {
        int mask = slots.length - 1;
        int slot = (int) digest & mask;
        while (slots[slot] != 0 && slots[slot] != digest) {
            slot = (slot + 1) & mask;
        }
        boolean added = slots[slot] != digest;
        slots[slot] = digest;
        return added;
    }
}
