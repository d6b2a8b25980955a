package dev.once.console.action;

import dev.once.console.delivery.Messages;
import dev.once.console.filter.Filter;
import dev.once.console.parked.ParkedEvents;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.springframework.util.Assert;

/** What an operator can do, and which options each takes. */
enum Action {
    REDRIVE,
    DISCARD,
    RESEND,
    MARK_DELIVERED,
    REPLAY,
    REBUILD,
    PAUSE,
    RESUME,
    SKIP;

    static Action labelled(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether it has no dry run. */
    boolean actsAtOnce() {
        return this == PAUSE || this == RESUME;
    }

    boolean isJob() {
        return !actsAtOnce() && this != SKIP;
    }

    boolean isOnMessages(Filter filter) {
        return this == RESEND || this == MARK_DELIVERED || (this == DISCARD && filter.has("destination"));
    }

    boolean isOnParked(Filter filter) {
        return this == REDRIVE || (this == DISCARD && !filter.has("destination"));
    }

    /** Refuses a filter that does not say clearly what is meant. */
    void check(Filter filter) {
        switch (this) {
            case REPLAY -> needsConsumer(filter.allowing(List.of("consumer", "from", "to", "below-floor")));
            case REBUILD -> needsConsumer(filter.allowing(List.of("consumer")));
            case SKIP -> needsOne(filter, List.of("consumer", "all"));
            case PAUSE, RESUME -> needsOne(filter, List.of("consumer", "destination", "all"));
            default -> {
                List<String> options = isOnMessages(filter) ? Messages.OPTIONS : ParkedEvents.OPTIONS;
                filter.allowing(
                        Stream.concat(options.stream(), Stream.of("all")).toList());
                Assert.isTrue(!filter.isEmpty(), () -> "Say what to " + label() + ": ids, a filter, or --all.");
            }
        }
    }

    private void needsConsumer(Filter filter) {
        Assert.isTrue(filter.has("consumer"), () -> "Say what to " + label() + " with --consumer.");
    }

    private void needsOne(Filter filter, List<String> options) {
        Assert.isTrue(
                filter.allowing(options).names().size() == 1,
                () -> "Say what to " + label() + " with one of --" + String.join(", --", options) + ".");
    }
}
