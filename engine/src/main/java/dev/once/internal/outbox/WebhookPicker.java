package dev.once.internal.outbox;

import dev.once.internal.database.Trip;
import dev.once.internal.outbox.Lane.Claim;
import dev.once.internal.outbox.WebhookRows.Candidate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Picks a partner's next messages, one of a key at a time. A pending message that must wait is marked as held, so no scan
 * passes it twice, however long its key's queue is.
 */
final class WebhookPicker {
    private static final int MAX_LOOK_AHEAD = 4096;

    private final WebhookRows rows;
    private final DestinationQueue queue;
    private final Floor floor;
    private boolean dueFirst;
    private int lookAhead;

    WebhookPicker(WebhookRows rows, DestinationQueue queue, Floor floor) {
        this.rows = rows;
        this.queue = queue;
        this.floor = floor;
    }

    /** The two kinds take turns at going first, so that neither starves the other. */
    Claim claim(int limit, long maxBytes) {
        Picked picked = new Picked(limit, maxBytes);
        Trip trip = rows.trip();
        Supplier<List<Candidate>> due = rows.due(trip, limit);
        int page = limit + lookAhead;
        List<Candidate> pending = pending(trip, floor.beforeScan(), page);
        dueFirst = !dueFirst;
        if (dueFirst) {
            pickDue(due.get(), picked);
        }
        pickPending(pending, picked);
        if (!dueFirst) {
            pickDue(due.get(), picked);
        }
        return new Claim(rows.start(picked.ids), pending.size() == page || picked.room() == 0);
    }

    private static void pickDue(List<Candidate> due, Picked picked) {
        due.stream().takeWhile(next -> picked.room() > 0).forEachOrdered(picked::add);
    }

    private void pickPending(List<Candidate> candidates, Picked picked) {
        List<UUID> held = new ArrayList<>();
        Set<Long> keys = new HashSet<>();
        long clearedBelow = candidates.isEmpty() ? Long.MAX_VALUE : 0;
        for (Candidate candidate : candidates) {
            if (candidate.blocked() || (candidate.keyHash() != null && !keys.add(candidate.keyHash()))) {
                held.add(candidate.id());
            } else if (picked.room() > 0) {
                picked.add(candidate);
            } else {
                break;
            }
            clearedBelow = candidate.position() + 1;
        }
        queue.hold(held);
        floor.clearedBelow(clearedBelow);
        lookAhead = Math.min(MAX_LOOK_AHEAD, 2 * held.size());
    }

    /** Unpacks the bundles that the page reaches into, and then reads it again. */
    private List<Candidate> pending(Trip trip, long from, int page) {
        while (true) {
            List<Candidate> candidates = rows.pending(trip, from, page);
            List<Long> bundles = new ArrayList<>();
            for (int i = 0, messages = 0; i < candidates.size() && messages < page; i++) {
                Candidate candidate = candidates.get(i);
                messages += Math.max(1, candidate.bundleSize());
                if (candidate.bundleSize() > 0) {
                    bundles.add(candidate.position());
                }
            }
            if (bundles.isEmpty()) {
                return candidates;
            }
            queue.bundles().unpack(bundles);
        }
    }

    private static final class Picked {
        private final List<UUID> ids = new ArrayList<>();
        private final int limit;
        private long bytesLeft;

        Picked(int limit, long maxBytes) {
            this.limit = limit;
            this.bytesLeft = maxBytes;
        }

        int room() {
            return bytesLeft > 0 ? limit - ids.size() : 0;
        }

        void add(Candidate candidate) {
            ids.add(candidate.id());
            bytesLeft -= candidate.bytes();
        }
    }
}
