package dev.once.internal.outbox;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Which messages an operator means. What is null or empty does not narrow it.
 *
 * @param statuses if empty, every open status, or for an action those that it usually applies to
 * @param since the earliest time of sending
 * @param until the time of sending that is already too late
 * @param asOf leaves out what became failed, unknown, delivered or discarded after this time
 */
public record DeliveryFilter(
        @Nullable String destination,
        Set<DeliveryStatus> statuses,
        @Nullable String type,
        @Nullable String key,
        @Nullable Instant since,
        @Nullable Instant until,
        @Nullable Instant asOf,
        List<UUID> ids) {

    public static DeliveryFilter of(@Nullable String destination, DeliveryStatus... statuses) {
        return new DeliveryFilter(destination, Set.of(statuses), null, null, null, null, null, List.of());
    }

    /** Whether it may match some of a bundle's messages and not others. */
    boolean tellsMessagesApart() {
        return type != null || key != null || since != null || until != null || !ids.isEmpty();
    }
}
