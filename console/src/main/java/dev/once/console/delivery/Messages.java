package dev.once.console.delivery;

import dev.once.console.filter.Filter;
import dev.once.console.host.Host;
import dev.once.console.web.Link;
import dev.once.internal.outbox.Deliveries;
import dev.once.internal.outbox.DeliveryAction;
import dev.once.internal.outbox.DeliveryFilter;
import dev.once.internal.outbox.DeliveryStatus;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** The outbox's messages in the operator's terms. */
public final class Messages {
    public static final List<String> OPTIONS =
            List.of("destination", "status", "type", "key", "since", "until", "as-of", "id");

    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** Messages that stand in the same status for the same cause. */
    public record Group(
            String service,
            String destination,
            String status,
            @Nullable String cause,
            long count,
            Instant oldest) {

        public static Group of(Host host, Deliveries.Group group) {
            return new Group(
                    host.name(),
                    group.destination(),
                    group.status().label(),
                    group.error(),
                    group.count(),
                    group.oldest());
        }
    }

    private Messages() {}

    public static Optional<UUID> id(String text) {
        return ID.matcher(text).matches() ? Optional.of(UUID.fromString(text)) : Optional.empty();
    }

    public static DeliveryFilter selection(Filter filter) {
        return new DeliveryFilter(
                filter.get("destination"),
                filter.all("status").stream().map(DeliveryStatus::labelled).collect(Collectors.toSet()),
                filter.get("type"),
                filter.get("key"),
                filter.time("since"),
                filter.time("until"),
                filter.time("as-of"),
                filter.all("id").stream()
                        .map(text -> id(text).orElseThrow(() -> new IllegalArgumentException(
                                "'" + text + "' is not a message id. Those are UUIDs; see once deliveries.")))
                        .toList());
    }

    /** The previews of the actions that fit one of these statuses. The filter must name a destination for a discard. */
    public static List<Link> links(Collection<String> statuses, Filter filter) {
        return Arrays.stream(DeliveryAction.values())
                .filter(action ->
                        statuses.stream().map(DeliveryStatus::labelled).anyMatch(action::fits))
                .filter(action -> action != DeliveryAction.DISCARD || filter.has("destination"))
                .map(action -> action.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .map(name -> Link.to(StringUtils.capitalize(name.replace('-', ' ')), "preview-" + name, filter))
                .toList();
    }
}
