package dev.once.console.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Long work that an operator asked for.
 *
 * @param status {@code queued}, {@code running}, {@code done}, {@code failed} or {@code cancelled}
 * @param attempts how often an instance has taken it
 * @param error why it failed, or while it runs what it is waiting for
 */
public record Job(
        String service,
        String id,
        String action,
        String filter,
        String command,
        String actor,
        String status,
        boolean cancelling,
        int attempts,
        long done,
        long total,
        @Nullable Outcome outcome,
        @Nullable String error,
        Instant createdAt,
        @Nullable Instant finishedAt) {

    boolean open() {
        return finishedAt == null;
    }

    long percent() {
        return status.equals("done") ? 100 : Math.min(100, 100 * done / Math.max(1, total));
    }
}
