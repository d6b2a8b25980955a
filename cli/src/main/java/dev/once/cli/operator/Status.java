package dev.once.cli.operator;

import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code once status}. */
@Command(
        name = "status",
        description = "Shows lag, rates, parked and undelivered counts, and anything that is stopped.")
public final class Status extends OperatorCommand {

    @Override
    void run(List<Service> services, Query query) {
        ObjectNode all = Json.object();
        ArrayNode statuses = all.putArray("services");
        for (Service service : services) {
            try {
                statuses.add(((ObjectNode) service.get("status", query)).put("url", service.url()));
            } catch (Service.Unreachable e) {
                complain(String.valueOf(e.getMessage()));
            }
        }
        if (json) {
            screen().json(all);
            return;
        }
        statuses.forEach(this::print);
        List<String> troubles = statuses.valueStream().flatMap(Status::troubles).toList();
        if (!troubles.isEmpty()) {
            screen().line("Needs attention:");
            troubles.forEach(trouble -> screen().line("  " + trouble));
        } else if (statuses.size() == services.size()) {
            screen().line("Nothing needs attention.");
        }
    }

    private void print(JsonNode status) {
        Screen screen = screen();
        screen.line(
                status.path("service").asString() + " at " + status.path("url").asString());
        screen.gap();
        screen.table(
                status.path("consumers"),
                "CONSUMER=name",
                "STATE=state",
                "LAG=lag",
                "APPLIED/MIN=appliedPerMinute",
                "DUPLICATES/MIN=duplicatesPerMinute",
                "PARKED=parked");
        screen.table(
                status.path("destinations"),
                "DESTINATION=name",
                "STATE=state",
                "UNDELIVERED=undelivered",
                "RETRYING=retrying",
                "FAILED=failed",
                "UNKNOWN=unknown",
                "OLDEST (UTC)=oldest");
        screen.table(status.path("jobs"), "JOB=id", "STATUS=status", "DONE=done", "OF=total", "COMMAND=command");
    }

    private static Stream<String> troubles(JsonNode status) {
        Stream<String> stopped = Stream.concat(
                        status.path("consumers").valueStream(),
                        status.path("destinations").valueStream())
                .flatMap(part -> Json.texts(part.path("troubles")).stream());
        Stream<String> parked = status.path("consumers")
                .valueStream()
                .filter(consumer -> consumer.path("parked").asLong() > 0)
                .map(consumer -> "%s has %s parked. See why: once parked --consumer %1$s"
                        .formatted(
                                consumer.path("name").asString(),
                                Screen.count(consumer.path("parked").asLong())));
        return Stream.concat(status.path("problem").stringValueOpt().stream(), Stream.concat(stopped, parked));
    }
}
