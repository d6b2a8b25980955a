package dev.once.internal.outbox;

import dev.once.internal.outbox.Lane.Claim;
import dev.once.internal.outbox.WebhookRows.Candidate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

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
        dueFirst = !dueFirst;
        if (dueFirst) {
            pickDue(picked);
        }
        boolean morePending = pickPending(picked);
        if (!dueFirst) {
            pickDue(picked);
        }
        return new Claim(rows.start(picked.ids), morePending || picked.room() == 0);
    }

    private void pickDue(Picked picked) {
        if (picked.room() > 0) {
            rows.due(picked.room()).stream().takeWhile(due -> picked.room() > 0).forEachOrdered(picked::add);
        }
    }

    private boolean pickPending(Picked picked) {
        if (picked.room() == 0) {
            return true;
        }
        int page = picked.room() + lookAhead;
        List<Candidate> candidates = pending(floor.beforeScan(), page);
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
        return candidates.size() == page;
    }

    /** Each step unpacks the first bundle in the page, until the page holds none. */
    private List<Candidate> pending(long from, int page) {
        while (true) {
            List<Candidate> candidates = rows.pending(from, page);
            List<Long> bundle = candidates.stream()
                    .filter(Candidate::isBundle)
                    .limit(1)
                    .map(Candidate::position)
                    .toList();
            if (bundle.isEmpty()) {
                return candidates;
            }
            queue.bundles().unpack(bundle);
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
