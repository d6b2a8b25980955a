package dev.once.cli.operator;

import dev.once.cli.Failure;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The commands that list, for people, as JSON or as CSV. */
@SuppressWarnings("NullAway.Init")
public abstract class ListCommand extends OperatorCommand {
    static final String[] PARKED_GROUPS = {
        "COUNT=count", "CONSUMER=consumer", "REASON=reason", "TYPE=type", "OLDEST (UTC)=oldest", "CAUSE=cause"
    };
    static final String[] DELIVERY_GROUPS = {
        "COUNT=count", "DESTINATION=destination", "STATUS=status", "OLDEST (UTC)=oldest", "CAUSE=cause"
    };

    @Mixin
    Filters.Content content;

    @Mixin
    Filters.Limit limit;

    @Option(names = "--csv", order = 80, description = "Export every match as CSV.")
    boolean csv;

    abstract void print(JsonNode listing, Screen screen);

    @Override
    final void run(List<Service> all, Query query) {
        if (csv && (json || query.has("limit"))) {
            throw Failure.wrongInput("--csv exports every match, and goes with neither --json nor --limit.");
        }
        List<Service> services = concerned(all, query);
        if (csv) {
            services.forEach(service -> export(service, query, service.equals(services.get(0))));
            return;
        }
        ObjectNode listing = Json.merged(services.stream()
                .map(service -> service.get(spec.name(), query))
                .toList());
        listing.put("more", listing.path("more").asBoolean(false) || listing.hasNonNull("next"));
        listing.remove("next");
        if (json) {
            screen().json(listing);
        } else {
            print(listing, screen());
            if (listing.path("more").asBoolean()) {
                screen().line("There are more. Narrow the filters, raise --limit, or export all with --csv.");
            }
        }
    }

    private void export(Service service, Query query, boolean withHeader) {
        PrintWriter out = spec.commandLine().getOut();
        boolean whole = service.read(spec.name() + ".csv", query, body -> {
            String header = body.readLine();
            out.print(withHeader ? header + "\r\n" : "");
            char[] buffer = new char[1 << 16];
            for (int read = body.read(buffer); read >= 0 && !out.checkError(); read = body.read(buffer)) {
                out.write(buffer, 0, read);
            }
            return !out.checkError();
        });
        if (!whole) {
            throw Failure.of("The export is not whole: its output was closed, or is full.");
        }
    }

    /** {@code once parked}. */
    @Command(name = "parked", description = "Lists parked events, grouped by cause.")
    public static final class Parked extends ListCommand {
        @Mixin
        Filters.Consumer consumer;

        @Mixin
        Filters.Parked parked;

        @Mixin
        Filters.Ids ids;

        @Override
        void print(JsonNode listing, Screen screen) {
            screen.table(listing.path("groups"), PARKED_GROUPS);
            screen.table(
                    listing.path("events"),
                    "ROW=row",
                    "CONSUMER=consumer",
                    "REASON=reason",
                    "EVENT ID=eventId",
                    "KEY=key",
                    "PARKED (UTC)=parkedAt",
                    "ERROR=error");
            Json.texts(listing.path("advice")).stream().distinct().forEach(screen::line);
            screen.line(Screen.count(listing.path("total").asLong()) + " parked.");
        }
    }

    /** {@code once deliveries}. */
    @Command(
            name = "deliveries",
            description = "Lists outgoing messages, grouped by cause: by default, the undelivered.")
    public static final class Deliveries extends ListCommand {
        @Mixin
        Filters.Destination destination;

        @Mixin
        Filters.Status status;

        @Mixin
        Filters.Ids ids;

        @Override
        void print(JsonNode listing, Screen screen) {
            screen.table(listing.path("groups"), DELIVERY_GROUPS);
            screen.table(
                    listing.path("deliveries"),
                    "MESSAGE ID=id",
                    "DESTINATION=destination",
                    "STATUS=status",
                    "TYPE=type",
                    "KEY=key",
                    "QUEUED (UTC)=createdAt",
                    "ATTEMPTS=attempts",
                    "REPLY=replyStatus");
            screen.line(Screen.count(listing.path("total").asLong())
                    + (status.statuses.isEmpty() && ids.ids.isEmpty() ? " undelivered." : " in all."));
        }
    }

    /** {@code once applied}. */
    @Command(name = "applied", description = "Lists the latest applied events, or exports them all.")
    public static final class Applied extends ListCommand {
        @Mixin
        Filters.Consumer consumer;

        @Override
        void print(JsonNode listing, Screen screen) {
            screen.table(
                    listing.path("events"),
                    "APPLIED (UTC)=appliedAt",
                    "CONSUMER=consumer",
                    "TYPE=type",
                    "EVENT ID=eventId",
                    "KEY=key",
                    "TOPIC=topic",
                    "PARTITION=partition",
                    "OFFSET=offset");
            if (listing.path("events").isEmpty()) {
                screen.line("No applied event matches.");
            }
        }
    }
}
