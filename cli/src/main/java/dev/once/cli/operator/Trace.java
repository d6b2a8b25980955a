package dev.once.cli.operator;

import dev.once.cli.Failure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code once trace}. */
@Command(
        name = "trace",
        description = "Tells the story of an event id, an idempotency key or a message id, across services.")
public final class Trace extends OperatorCommand {
    private static final int MOST_IDS = 50;
    private static final String INDENT = "    ";

    @Parameters(paramLabel = "ID", arity = "0..1", description = "An event id, an idempotency key or a message id.")
    @Nullable
    String id;

    @Option(
            names = "--row",
            order = 1,
            paramLabel = "ROW",
            description = "A row of `once parked`, for a record that has no id.")
    @Nullable
    String row;

    @Override
    void run(List<Service> services, Query query) {
        if ((id == null) == (row == null)) {
            throw Failure.wrongInput("Give one id to trace, or --row.");
        }
        ObjectNode story = follow(new ArrayList<>(services), query);
        List<JsonNode> steps = story.path("steps")
                .valueStream()
                .sorted(Comparator.comparing(
                        step -> Instant.parse(step.path("at").asString())))
                .toList();
        if (json) {
            story.remove("messageIds");
            story.putArray("steps").addAll(steps);
            screen().json(story);
        } else {
            steps.forEach(this::print);
            if (story.path("cutShort").asBoolean(false)) {
                screen().line("Only the first " + MOST_IDS + " messages were followed.");
            }
        }
        if (steps.isEmpty()) {
            complain("Nothing is known of " + (id == null ? "row " + row : id)
                    + ". It may not have arrived yet, be of an ignored type, or have expired.");
        }
    }

    /** One service's message is the next one's event, so all are asked again until no new message turns up. */
    private ObjectNode follow(List<Service> services, Query query) {
        Set<String> known = new LinkedHashSet<>(query.all("id"));
        for (Query asked = query; ; ) {
            List<JsonNode> parts = new ArrayList<>();
            for (Service service : List.copyOf(services)) {
                try {
                    parts.add(service.get("trace", asked));
                } catch (Service.Unreachable e) {
                    services.remove(service);
                    complain(e.getMessage() + " Its part of the story is missing.");
                }
            }
            ObjectNode story = Json.merged(parts);
            Query before = asked;
            for (String message : Json.texts(story.path("messageIds"))) {
                if (known.size() < MOST_IDS && known.add(message)) {
                    asked = asked.with("id", message);
                }
            }
            if (services.size() < 2 || asked.equals(before)) {
                return story;
            }
        }
    }

    private void print(JsonNode step) {
        Screen screen = screen();
        screen.line("%s UTC  [%s] %s  (%s)"
                .formatted(
                        Screen.time(step.path("at").asString()),
                        step.path("service").asString(),
                        step.path("title").asString(),
                        step.path("outcome").asString()));
        step.path("facts").forEachEntry((name, value) -> labelled(name, value.asString()));
        JsonNode contents = step.path("contents");
        if (contents.size() == 2) {
            screen.sideBySide(INDENT, headed(contents.get(0)), headed(contents.get(1)));
        } else {
            contents.forEach(content -> labelled(
                    content.path("label").asString().toLowerCase(Locale.ROOT),
                    content.path("text").asString()));
        }
        screen.gap();
    }

    private void labelled(String label, String text) {
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            screen().line(INDENT + "%-16s %s".formatted(i == 0 ? label : "", lines.get(i)));
        }
    }

    private static String headed(JsonNode content) {
        return content.path("label").asString() + "\n" + content.path("text").asString();
    }
}
