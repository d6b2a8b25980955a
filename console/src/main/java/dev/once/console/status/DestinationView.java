package dev.once.console.status;

import dev.once.internal.outbox.DeliveryStatus;
import dev.once.internal.outbox.DestinationStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A destination at a glance.
 *
 * @param exact false where a large backlog was estimated
 */
record DestinationView(
        String name,
        String state,
        @Nullable String target,
        boolean deduplicates,
        long undelivered,
        long retrying,
        long failed,
        long unknown,
        boolean exact,
        @Nullable Instant oldest,
        boolean paused,
        List<String> troubles) {

    static DestinationView of(DestinationStatus status) {
        String name = status.name();
        long failed = status.count(DeliveryStatus.FAILED);
        long unknown = status.count(DeliveryStatus.UNKNOWN);
        List<String> troubles = new ArrayList<>();
        String state = "running";
        if (status.pausedAt() != null) {
            state = "paused";
            troubles.add("%s is paused (%s). To go on: once resume --destination %s"
                    .formatted(name, status.pausedReason(), name));
        } else if (status.target() == null) {
            state = "unconfigured";
            if (status.undelivered() > 0) {
                troubles.add(
                        "%1$s has messages and no settings here. Set once.destinations.%1$s, or drop them: once discard --destination %1$s"
                                .formatted(name));
            }
        } else if (status.trouble() != null) {
            state = "retrying";
            troubles.add("Nothing gets through to %s (%s). It goes on trying.".formatted(name, status.trouble()));
        }
        if (failed > 0) {
            troubles.add("%s has %,d failed. See why: once deliveries --destination %1$s --status failed"
                    .formatted(name, failed));
        }
        if (unknown > 0) {
            troubles.add(
                    "%s has %,d unknown. Ask the receiver, then mark-delivered or resend: once deliveries --destination %1$s --status unknown"
                            .formatted(name, unknown));
        }
        return new DestinationView(
                name,
                state,
                status.target(),
                status.deduplicates(),
                status.undelivered(),
                status.count(DeliveryStatus.RETRYING),
                failed,
                unknown,
                status.exact(),
                status.oldest(),
                status.pausedAt() != null,
                troubles);
    }
}
