package dev.once.console.action;

import dev.once.console.delivery.Messages;
import dev.once.console.filter.CommandLine;
import dev.once.console.filter.Filter;
import dev.once.console.host.Host;
import dev.once.console.job.Jobs;
import dev.once.console.parked.ParkedEvents;
import dev.once.console.parked.Remedies;
import dev.once.console.web.Refusal;
import dev.once.internal.outbox.DeliveryAction;
import dev.once.internal.outbox.DeliveryFilter;
import dev.once.internal.outbox.DestinationStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.util.Assert;

/**
 * An action whose options are sound, and what it covers. Making one only reads.
 *
 * @param missing the ids that were named, and that it does not cover
 */
record Plan(
        Action action,
        Filter filter,
        long selected,
        List<ParkedEvents.Group> parkedGroups,
        List<Messages.Group> deliveryGroups,
        List<String> missing,
        List<String> warnings) {

    private static final String NO_REPLY =
            "No reply handler runs for these, so whatever waits for their answer, such as a payment, stays open until they are resent.";

    static Plan of(Host host, Action action, Filter asked) {
        action.check(asked);
        Filter filter = bounded(host, action, asked);
        if (action.isOnMessages(filter)) {
            return onMessages(host, action, filter);
        }
        if (action.isOnParked(filter)) {
            return onParked(host, action, filter);
        }
        var consumers = host.consumersOf(filter);
        List<String> warnings = new ArrayList<>();
        if (filter.has("destination")) {
            List<String> names = host.deliveries().status().stream()
                    .map(DestinationStatus::name)
                    .toList();
            Assert.isTrue(
                    names.containsAll(filter.all("destination")),
                    () -> "There is no destination named '%s'. This service has: %s"
                            .formatted(filter.get("destination"), names));
        } else if (action == Action.REPLAY && Ranges.of(filter).belowFloor()) {
            warnings.add(
                    "Below the floor lies what an earlier consumer may have applied. The ledger does not know of that, so it would be applied again.");
        } else if (action == Action.REBUILD) {
            consumers.get(0).repairs().rebuilder().check();
        }
        return new Plan(action, filter, 0, List.of(), List.of(), List.of(), warnings);
    }

    String command() {
        return CommandLine.of(action.label(), filter, !action.actsAtOnce());
    }

    /** A dry run builds in the same place as a rebuild, and would make the one under way fail. */
    void refuseBesideRebuild(Jobs jobs) {
        if (action == Action.REBUILD
                && jobs.open().stream().anyMatch(job -> job.command().equals(command()))) {
            throw new Refusal(409, filter.get("consumer") + " is being rebuilt. See: once jobs");
        }
    }

    // What cannot be undone must not cover what arrives, or fails, after its preview.
    private static Filter bounded(Host host, Action action, Filter filter) {
        if (filter.has("id") || filter.has("row")) {
            return filter;
        }
        if (action == Action.DISCARD) {
            Filter arrived = upToNow(host, filter, "until");
            return filter.has("status") ? upToNow(host, arrived, "as-of") : arrived;
        }
        return action.isOnMessages(filter) ? upToNow(host, filter, "as-of") : filter;
    }

    private static Filter upToNow(Host host, Filter filter, String option) {
        Instant given = filter.time(option);
        Instant now = host.now();
        return given != null && given.isBefore(now) ? filter : filter.with(option, now.toString());
    }

    private static Plan onParked(Host host, Action action, Filter filter) {
        ParkedEvents parked = new ParkedEvents(host);
        if (action == Action.DISCARD && !filter.has("all")) {
            List<String> shared = parked.sharedIds(filter);
            Assert.isTrue(
                    shared.isEmpty(),
                    () -> "Different records are parked under " + String.join(", ", shared)
                            + ", such as an event and its conflict. Pick with --row or --reason, or add --all.");
        }
        ParkedEvents.Groups found = parked.groups(filter);
        List<String> warnings = action == Action.DISCARD
                ? List.of(
                        "A discarded event is never applied, not by a replay and not if it is sent again. What it held is tried next.")
                : found.groups().stream()
                        .map(ParkedEvents.Group::reason)
                        .filter(Set.of("conflict", "too-old")::contains)
                        .distinct()
                        .map(Remedies::advice)
                        .toList();
        return new Plan(
                action,
                filter,
                found.total(),
                found.groups(),
                List.of(),
                parked.missing(filter),
                found.total() == 0 ? List.of() : warnings);
    }

    private static Plan onMessages(Host host, Action action, Filter filter) {
        DeliveryAction change = DeliveryAction.valueOf(action.name());
        DeliveryFilter selection = Messages.selection(filter);
        List<Messages.Group> groups = host.deliveries().preview(change, selection).stream()
                .map(group -> Messages.Group.of(host, group))
                .toList();
        Set<String> covered = groups.stream()
                .map(group -> group.destination() + " " + group.status())
                .collect(Collectors.toSet());
        var found = host.deliveries().find(selection.ids()).stream()
                .filter(message -> covered.contains(
                        message.destination() + " " + message.status().label()))
                .map(message -> message.id())
                .collect(Collectors.toSet());
        return new Plan(
                action,
                filter,
                groups.stream().mapToLong(Messages.Group::count).sum(),
                List.of(),
                groups,
                selection.ids().stream()
                        .filter(id -> !found.contains(id))
                        .map(id -> "message " + id)
                        .toList(),
                action == Action.RESEND
                        ? secondEffects(host, groups)
                        : groups.isEmpty() ? List.of() : List.of(NO_REPLY));
    }

    private static List<String> secondEffects(Host host, List<Messages.Group> groups) {
        return host.deliveries().status().stream()
                .filter(destination -> !destination.deduplicates())
                .map(DestinationStatus::name)
                .filter(name -> groups.stream()
                        .anyMatch(group -> group.destination().equals(name)
                                && Set.of("unknown", "delivered").contains(group.status())))
                .map(
                        name -> name
                                + " does not deduplicate, and may have these already. Ask it first: a resend could be a second effect.")
                .toList();
    }
}
