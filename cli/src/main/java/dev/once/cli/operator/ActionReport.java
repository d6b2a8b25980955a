package dev.once.cli.operator;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the services answered to an action, as one result. */
record ActionReport(List<JsonNode> answers, boolean dryRun, String command) {

    ObjectNode json() {
        ObjectNode all = Json.merged(
                answers.stream().map(answer -> outcome(answer).path("counts")).toList());
        ObjectNode lists = Json.merged(answers);
        ObjectNode outcomes =
                Json.merged(answers.stream().map(ActionReport::outcome).toList());
        all.put("dryRun", dryRun).put("command", command);
        for (String name : List.of("parkedGroups", "deliveryGroups", "warnings")) {
            all.putArray(name).addAll(lists.path(name).valueStream().toList());
        }
        for (String name : List.of("notes", "tables")) {
            all.putArray(name).addAll(outcomes.path(name).valueStream().toList());
        }
        all.putArray("jobs").addAll(jobs());
        return all;
    }

    void print(Screen screen, boolean tokenWasGiven) {
        ObjectNode all = json();
        if (dryRun) {
            screen.table(all.path("parkedGroups"), ListCommand.PARKED_GROUPS);
            screen.table(all.path("deliveryGroups"), ListCommand.DELIVERY_GROUPS);
        }
        for (JsonNode answer : answers) {
            String where = answers.size() > 1 ? answer.path("service").asString() + ": " : "";
            JsonNode job = answer.path("job");
            if (job.isObject() && !job.hasNonNull("finishedAt")) {
                screen.line("%sJob %s is queued. To follow it: once jobs %2$s"
                        .formatted(where, job.path("id").asString()));
            } else {
                printOutcome(outcome(answer), where, screen);
            }
        }
        if (dryRun) {
            Json.texts(all.path("warnings")).stream().distinct().forEach(screen::line);
            screen.gap();
            screen.line("This was a dry run, and changed nothing. To carry it out"
                    + (tokenWasGiven ? ", with the same --token:" : ":"));
            screen.line(command);
        }
    }

    List<String> failures() {
        return jobs().stream().flatMap(job -> failure(job).stream()).toList();
    }

    static List<String> failure(JsonNode job) {
        String name = "Job " + job.path("id").asString();
        return switch (job.path("status").asString()) {
            case "failed" ->
                List.of(name + " failed: " + job.path("error").asString().replace('\n', ' '));
            case "cancelled" -> List.of(name + " was cancelled. What it had done stays done.");
            default -> List.of();
        };
    }

    static void printOutcome(JsonNode outcome, String where, Screen screen) {
        JsonNode tables = outcome.path("tables");
        screen.table(tables, "TABLE=table", "REBUILT ROWS=rows", "ONLY REBUILT=onlyRebuilt", "ONLY LIVE=onlyLive");
        for (JsonNode table : tables) {
            if (table.path("onlyRebuilt").asLong() + table.path("onlyLive").asLong() > 0) {
                screen.line(table.path("table").asString() + " ("
                        + table.path("columns").asString() + "), some of the rows that differ:");
                Json.texts(table.path("liveSamples")).forEach(row -> screen.line("  live     " + row));
                Json.texts(table.path("rebuiltSamples")).forEach(row -> screen.line("  rebuilt  " + row));
                screen.gap();
            }
        }
        boolean notesSayAll = tables.isEmpty() && !outcome.path("notes").isEmpty();
        if (outcome.has("summary") && !notesSayAll) {
            screen.line(where + outcome.path("summary").asString() + ".");
        }
        Json.texts(outcome.path("notes")).forEach(note -> screen.line(where + note));
    }

    private List<JsonNode> jobs() {
        return answers.stream()
                .map(answer -> answer.path("job"))
                .filter(JsonNode::isObject)
                .toList();
    }

    private static JsonNode outcome(JsonNode answer) {
        return answer.hasNonNull("job") ? answer.path("job").path("outcome") : answer.path("outcome");
    }
}
