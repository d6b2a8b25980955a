package dev.once.cli.operator;

import dev.once.cli.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A command that changes something, or shows what it would change. */
abstract class ActionCommand extends OperatorCommand {

    abstract boolean executes();

    boolean detaches() {
        return false;
    }

    /** Whether it acts on what consumers read. If not, it acts on what is sent, or on both. */
    abstract boolean needsConsumers(Query query);

    @Override
    final void run(List<Service> all, Query query) throws InterruptedException {
        List<Service> services = targets(all, query);
        List<JsonNode> answers = new ArrayList<>();
        try (Bar bar = bar()) {
            // An id that is mistyped must stop the command before it does half of what was meant.
            if (!executes() || query.has("id") || query.has("row")) {
                services.forEach(service -> answers.add(service.post(spec.name(), query, bar::show)));
                requireAllFound(answers);
            }
            if (executes()) {
                List<Service> acting = answers.isEmpty() ? services : withSomethingToDo(services, answers);
                answers.clear();
                for (Service service : acting) {
                    answers.add(execute(service, query, bar));
                }
            }
        }
        ActionReport report = new ActionReport(
                answers, !executes(), withAddress(answers.get(0).path("command").asString()));
        if (json) {
            screen().json(report.json());
        } else {
            report.print(screen(), token != null);
        }
        report.failures().forEach(this::complain);
    }

    private List<Service> targets(List<Service> all, Query query) {
        if (all.size() == 1 || query.has("consumer") || !needsConsumers(query)) {
            return concerned(all, query);
        }
        List<Service> consuming = all.stream()
                .filter(service ->
                        !service.get("service", Query.NONE).path("consumers").isEmpty())
                .toList();
        if (consuming.size() > 1 && query.has("row")) {
            throw Failure.wrongInput("Each service numbers its own rows. Say which you mean with --consumer.");
        }
        return consuming.isEmpty() ? all.subList(0, 1) : consuming;
    }

    private static List<Service> withSomethingToDo(List<Service> services, List<JsonNode> previews) {
        return IntStream.range(0, services.size())
                .filter(i -> previews.get(i).path("parkedGroups").size()
                                + previews.get(i).path("deliveryGroups").size()
                        > 0)
                .mapToObj(services::get)
                .toList();
    }

    private JsonNode execute(Service service, Query query, Bar bar) throws InterruptedException {
        String job = UUID.randomUUID().toString().substring(24);
        var answer = (ObjectNode)
                service.post(spec.name(), query.with("execute", "true").with("job", job), bar::show);
        if (answer.hasNonNull("job") && !detaches()) {
            answer.set("job", JobWatch.untilEnd(service, answer.path("job"), bar));
        }
        return answer;
    }

    private void requireAllFound(List<JsonNode> answers) {
        List<String> missing = new ArrayList<>(Json.texts(answers.get(0).path("missing")));
        answers.forEach(answer -> missing.retainAll(Json.texts(answer.path("missing"))));
        if (!missing.isEmpty()) {
            boolean likeRow = missing.stream().anyMatch(name -> name.matches("event id \\d+"));
            throw Failure.wrongInput("Nothing was done. There is nothing to %s under %s. See: once trace%s"
                    .formatted(
                            spec.name(),
                            String.join(", ", missing),
                            likeRow ? "\nFor a row of `once parked`, use --row." : ""));
        }
    }

    private String withAddress(String command) {
        String head = "once " + spec.name();
        return head
                + urls.stream()
                        .map(url -> " --url " + (url.contains("[") ? "'" + url + "'" : url))
                        .collect(Collectors.joining())
                + command.substring(head.length());
    }
}
