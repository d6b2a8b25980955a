package dev.once.internal.outbox;

import static dev.once.internal.outbox.DeliveryStatus.DELIVERED;
import static dev.once.internal.outbox.DeliveryStatus.DISCARDED;
import static dev.once.internal.outbox.DeliveryStatus.FAILED;
import static dev.once.internal.outbox.DeliveryStatus.HELD;
import static dev.once.internal.outbox.DeliveryStatus.RETRYING;
import static dev.once.internal.outbox.DeliveryStatus.SENDING;
import static dev.once.internal.outbox.DeliveryStatus.UNKNOWN;

import java.util.Arrays;
import java.util.List;

/** What an operator can do to a message. None applies to one that is being sent. */
public enum DeliveryAction {
    /** Queues it again under its first id, behind the earlier open messages of its key. */
    RESEND(HELD),
    /** Takes the operator's word that the receiver has it. No reply handler runs. */
    MARK_DELIVERED(DELIVERED),
    DISCARD(DISCARDED);

    private final DeliveryStatus leadsTo;

    DeliveryAction(DeliveryStatus leadsTo) {
        this.leadsTo = leadsTo;
    }

    /** Whether it is offered for a message in this status. */
    public boolean fits(DeliveryStatus status) {
        return switch (this) {
            case RESEND -> status == RETRYING || status == FAILED || status == UNKNOWN;
            case MARK_DELIVERED -> status == FAILED || status == UNKNOWN;
            case DISCARD -> status != SENDING && DeliveryStatus.OPEN.contains(status);
        };
    }

    DeliveryStatus leadsTo() {
        return leadsTo;
    }

    /** A delivered or discarded message is sent again only if the filter names that status. */
    List<DeliveryStatus> statuses(DeliveryFilter filter) {
        return Arrays.stream(DeliveryStatus.values())
                .filter(status -> filter.statuses().isEmpty()
                        ? fits(status)
                        : filter.statuses().contains(status)
                                && (fits(status) || (this == RESEND && !DeliveryStatus.OPEN.contains(status))))
                .toList();
    }
}
