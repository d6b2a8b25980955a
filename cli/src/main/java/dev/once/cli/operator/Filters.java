package dev.once.cli.operator;

import dev.once.internal.outbox.DeliveryStatus;
import dev.once.internal.parking.Reason;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that pick events and messages. Those that are given go to the service under their own names. */
final class Filters {

    private Filters() {}

    static final class Consumer {
        @Option(names = "--consumer", order = 1, paramLabel = "NAME", description = "This consumer.")
        @Nullable
        String consumer;
    }

    static final class Destination {
        @Option(names = "--destination", order = 2, paramLabel = "NAME", description = "This destination.")
        @Nullable
        String destination;
    }

    static final class Parked {
        @Option(
                names = "--reason",
                order = 3,
                paramLabel = "REASON",
                completionCandidates = Reasons.class,
                description = "Parked for one of these reasons: ${COMPLETION-CANDIDATES}.")
        List<String> reasons = new ArrayList<>();

        @Option(
                names = "--cause",
                order = 4,
                paramLabel = "TEXT",
                description = "Parked with this cause, as `once parked` prints it.")
        @Nullable
        String cause;

        @Option(
                names = "--row",
                order = 5,
                paramLabel = "ROW",
                description = "This row of `once parked`, for a record whose event id is missing or shared.")
        List<String> rows = new ArrayList<>();
    }

    static final class Status {
        @Option(
                names = "--status",
                order = 6,
                paramLabel = "STATUS",
                completionCandidates = Statuses.class,
                description = "Deliveries in one of these: ${COMPLETION-CANDIDATES}.")
        List<String> statuses = new ArrayList<>();

        @Option(
                names = "--as-of",
                order = 14,
                paramLabel = "TIME",
                description = "Leave out what became failed, unknown, delivered or discarded later.")
        @Nullable
        String asOf;
    }

    static final class Content {
        @Option(names = "--type", order = 10, paramLabel = "TYPE", description = "Of this type.")
        @Nullable
        String type;

        @Option(names = "--key", order = 11, paramLabel = "KEY", description = "With this key.")
        @Nullable
        String key;

        @Option(
                names = "--since",
                order = 12,
                paramLabel = "TIME",
                description = {
                    "From this time, or this long ago: 30m, 2h, 7d.",
                    "2027-01-31 and 2027-01-31T09:00 are UTC; or add +09:00."
                })
        @Nullable
        String since;

        @Option(names = "--until", order = 13, paramLabel = "TIME", description = "Before this time.")
        @Nullable
        String until;
    }

    static final class Ids {
        @Parameters(paramLabel = "ID", description = "An event id for a parked event, or a message id for a delivery.")
        List<String> ids = new ArrayList<>();
    }

    static final class All {
        @Option(names = "--all", order = 20, description = "Everything. Needed where nothing else is named.")
        boolean all;
    }

    static final class Limit {
        @Option(
                names = "--limit",
                order = 21,
                paramLabel = "N",
                description = "How many to list from each service. Default: 50.")
        int limit;
    }

    static final class Reasons implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.of(Reason.values()).map(Reason::label).iterator();
        }
    }

    static final class Statuses implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.of(DeliveryStatus.values()).map(DeliveryStatus::label).iterator();
        }
    }
}
