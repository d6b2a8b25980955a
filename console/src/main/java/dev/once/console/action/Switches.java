package dev.once.console.action;

import dev.once.console.filter.Filter;
import dev.once.console.host.Host;
import dev.once.console.job.Outcome;
import dev.once.internal.inbox.RunningConsumer;
import dev.once.internal.outbox.DestinationStatus;
import dev.once.internal.position.Trouble;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The actions that take a moment: pause, resume and skip. */
final class Switches {
    private final Host host;

    Switches(Host host) {
        this.host = host;
    }

    Outcome turn(Filter filter, boolean pause) {
        String state = pause ? "paused" : "resumed";
        List<String> notes = new ArrayList<>();
        for (RunningConsumer consumer :
                filter.has("destination") ? List.<RunningConsumer>of() : host.consumersOf(filter)) {
            consumer.setPaused(pause);
            notes.add("Consumer " + consumer.definition().name() + " is " + state + ".");
        }
        List<String> destinations = filter.has("all")
                ? host.deliveries().status().stream()
                        .map(DestinationStatus::name)
                        .toList()
                : filter.all("destination");
        for (String name : destinations) {
            boolean changed = pause
                    ? host.deliveries().pause(name, "by an operator")
                    : host.deliveries().resume(name);
            notes.add("Destination " + name
                    + (changed ? " is " + state : pause ? " was paused already" : " was not paused") + ".");
        }
        return Outcome.of(false, Map.of(state, (long) notes.size())).noting(notes);
    }

    Outcome skip(Filter filter, boolean execute) {
        List<String> notes = host.consumersOf(filter).stream()
                .flatMap(consumer -> consumer.skip(execute).stream())
                .map(trouble -> note(trouble, execute))
                .distinct()
                .toList();
        return Outcome.of(!execute, Map.of("skipped", (long) notes.size()))
                .noting(notes.isEmpty() ? List.of("No partition has a gap or is stuck.") : notes);
    }

    private static String note(Trouble trouble, boolean execute) {
        String verb = execute ? "will" : "would";
        if (trouble.kind() != Trouble.Kind.GAP) {
            return "%s %s park the record at offset %d, and go on."
                    .formatted(trouble.partition(), verb, trouble.from());
        }
        return "%s %s go on at offset %d instead of %d. What lay between is %s."
                .formatted(
                        trouble.partition(),
                        verb,
                        trouble.to(),
                        trouble.from(),
                        trouble.to() > trouble.from()
                                ? "never applied, unless it is published again"
                                : "no longer in the topic");
    }
}
