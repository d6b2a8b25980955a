package dev.once.console.status;

import dev.once.internal.batch.Tally;
import dev.once.internal.inbox.PartitionLag;
import dev.once.internal.inbox.RunningConsumer;
import dev.once.internal.position.Trouble;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A consumer at a glance, over all instances.
 *
 * @param state {@code running}, or the kind of its first trouble
 * @param troubles each says what happened, where, and what to do
 */
record ConsumerView(
        String name,
        String state,
        List<String> topics,
        long lag,
        long appliedPerMinute,
        long duplicatesPerMinute,
        long parked,
        Map<String, Long> parkedByReason,
        List<String> troubles,
        boolean skippable,
        boolean resumable,
        List<Place> partitions) {

    record Place(String topic, int partition, long checkpoint, long end, long lag) {}

    static ConsumerView of(
            RunningConsumer consumer, List<Trouble> troubles, List<Activity.Minute> minutes, Map<String, Long> parked) {
        List<PartitionLag> lag = consumer.currentLag();
        return new ConsumerView(
                consumer.definition().name(),
                troubles.stream()
                        .map(Trouble::kind)
                        .sorted()
                        .findFirst()
                        .map(ConsumerView::state)
                        .orElse("running"),
                consumer.definition().topics(),
                lag.stream().mapToLong(PartitionLag::lag).sum(),
                minutes.isEmpty() ? 0 : Activity.perMinute(minutes, Tally::applied),
                minutes.isEmpty() ? 0 : Activity.perMinute(minutes, Tally::duplicate),
                parked.values().stream().mapToLong(Long::longValue).sum(),
                parked,
                troubles.stream().map(Trouble::message).distinct().toList(),
                troubles.stream().anyMatch(trouble -> trouble.partition() != null),
                troubles.stream()
                        .map(Trouble::kind)
                        .anyMatch(Set.of(Trouble.Kind.PAUSED, Trouble.Kind.STOPPED)::contains),
                lag.stream()
                        .map(at -> new Place(
                                at.partition().topic(), at.partition().number(), at.checkpoint(), at.end(), at.lag()))
                        .sorted(Comparator.comparing(Place::topic).thenComparing(Place::partition))
                        .toList());
    }

    private static String state(Trouble.Kind kind) {
        return switch (kind) {
            case DATABASE, KAFKA, TOPIC_MISSING -> "waiting";
            case NEEDS_START -> "stopped";
            default -> kind.name().toLowerCase(Locale.ROOT);
        };
    }
}
