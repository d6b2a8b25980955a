package dev.once.internal.outbox;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A destination at a glance.
 *
 * @param target its topic or its host, without secrets; null if this instance has no settings for it
 * @param counts messages by open status
 * @param exact false where a count is so large that it was estimated, or cut off at 100,000
 * @param oldest when the oldest undelivered message was sent
 * @param relayed whether an instance is relaying it
 * @param trouble why nothing gets through at present
 */
public record DestinationStatus(
        String name,
        @Nullable String target,
        boolean deduplicates,
        Map<DeliveryStatus, Long> counts,
        boolean exact,
        @Nullable Instant oldest,
        boolean relayed,
        @Nullable Instant pausedAt,
        @Nullable String pausedReason,
        @Nullable String trouble) {

    public long count(DeliveryStatus status) {
        return counts.getOrDefault(status, 0L);
    }

    public long undelivered() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
