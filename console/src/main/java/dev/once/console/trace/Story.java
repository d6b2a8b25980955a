package dev.once.console.trace;

import dev.once.console.delivery.Messages;
import dev.once.console.filter.Filter;
import dev.once.console.host.Host;
import dev.once.console.trace.EventSteps.Claim;
import dev.once.console.trace.RequestSteps.Request;
import dev.once.internal.outbox.Deliveries;
import dev.once.internal.outbox.Delivery;
import dev.once.internal.outbox.DeliveryStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Collects all that one service knows around an id. A request leads to its messages, a message to what caused it and to
 * the event that it became, and an event to the messages that it sent.
 */
final class Story {
    private static final int MOST_MESSAGES = 50;

    /**
     * The steps in the order of time.
     *
     * @param messageIds those that it met, by which another service can tell its part
     * @param cutShort whether there were more messages than it follows
     */
    record Timeline(List<Step> steps, List<UUID> messageIds, boolean cutShort) {}

    private final Host host;
    private final EventSteps events;
    private final RequestSteps requests;
    private final List<Step> steps = new ArrayList<>();
    private final Set<UUID> seenRequests = new HashSet<>();
    private final Set<String> seenEvents = new HashSet<>();
    private final Set<UUID> seenMessages = new LinkedHashSet<>();
    private final Set<UUID> toldMessages = new HashSet<>();
    private boolean cutShort;

    Story(Host host) {
        this.host = host;
        this.events = new EventSteps(host);
        this.requests = new RequestSteps(host);
    }

    /** The id may be of any kind. */
    void follow(String id) {
        requests.withKey(id).forEach(this::request);
        event(id);
        Messages.id(id).ifPresent(this::message);
    }

    void followRow(long row) {
        List<String> ids = events.idOfRow(row);
        ids.forEach(this::event);
        if (ids.isEmpty()) {
            steps.addAll(events.ofRow(row));
        }
    }

    Timeline timeline() {
        return new Timeline(steps.stream().sorted(Step.IN_ORDER).toList(), List.copyOf(seenMessages), cutShort);
    }

    private void request(Request request) {
        if (seenRequests.add(request.id())) {
            steps.add(request.step());
            // In one lookup, since each reads the ids of a whole backlog.
            Map<UUID, Delivery> rows = new HashMap<>();
            host.deliveries()
                    .find(request.messages().stream().limit(MOST_MESSAGES).toList())
                    .forEach(row -> rows.put(row.id(), row));
            for (UUID id : request.messages()) {
                message(id, () -> Optional.ofNullable(rows.get(id)));
                if (seenMessages.contains(id) && toldMessages.add(id)) {
                    steps.add(gone(id, request.step().at()));
                }
            }
        }
    }

    private void event(String id) {
        if (seenEvents.add(id)) {
            List<Claim> claims = events.claims(EventSteps.keysOf(id)).stream()
                    .filter(claim -> claim.eventId().equals(id))
                    .toList();
            // Time-ordered ids of one millisecond can share a range of keys.
            events.of(id, claims).stream()
                    .filter(step -> id.equals(step.facts().get("event id")))
                    .forEach(steps::add);
            Messages.id(id).ifPresent(this::message);
            claims.forEach(claim -> host.deliveries()
                    .causedBy(claim.key())
                    .forEach(sent -> message(sent.id(), () -> Optional.of(sent))));
        }
    }

    private void message(UUID id) {
        message(id, () -> host.deliveries().find(id));
    }

    private void message(UUID id, Supplier<Optional<Delivery>> lookUp) {
        if (seenMessages.contains(id)) {
            return;
        }
        if (seenMessages.size() >= MOST_MESSAGES) {
            cutShort = true;
            return;
        }
        seenMessages.add(id);
        Delivery row = lookUp.get().orElse(null);
        if (row != null) {
            toldMessages.add(id);
            steps.addAll(stepsOf(row));
        }
        requests.thatSent(id).forEach(this::request);
        for (Claim cause : Deliveries.ledgerKeysBehind(id).map(events::claims).orElse(List.of())) {
            if (row == null || cause.key().equals(row.event())) {
                event(cause.eventId());
                if (toldMessages.add(id)) {
                    steps.add(gone(id, cause.at()));
                }
            }
        }
        event(id.toString());
    }

    private Step gone(UUID id, Instant at) {
        return new Step(at, host.name(), "message", "sent", "A message was queued, and has left the outbox")
                .fact("message id", id);
    }

    private List<Step> stepsOf(Delivery message) {
        String status = message.status().label();
        Step queued = new Step(
                        message.createdAt(),
                        host.name(),
                        "message",
                        "queued",
                        message.type() + " was queued for " + message.destination())
                .fact("message id", message.id())
                .fact("key", message.key())
                .fact("traceparent", message.traceParent())
                .content("Data", message.data());
        boolean due = message.status() == DeliveryStatus.RETRYING;
        Instant at = due || message.statusAt() == null ? message.createdAt() : message.statusAt();
        Step delivery = new Step(at, host.name(), "delivery", status, message.type() + " to " + message.destination())
                .fact("message id", message.id())
                .fact("attempts", message.attempts())
                .fact("next attempt", due ? message.statusAt() : null)
                .fact("reply status", message.replyStatus())
                .fact("error", message.error())
                .content("Reply", message.replyBody())
                .offering(Messages.links(
                        List.of(status),
                        Filter.NONE
                                .and("destination", message.destination())
                                .and("id", message.id().toString())));
        return List.of(queued, delivery);
    }
}
