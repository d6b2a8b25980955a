package dev.once.console.trace;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.once.console.web.Link;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One thing that happened.
 *
 * @param kind {@code request}, {@code message}, {@code event} or {@code delivery}
 * @param contents bodies, to be shown side by side
 */
record Step(
        Instant at,
        String service,
        String kind,
        String outcome,
        String title,
        Map<String, String> facts,
        List<Labelled> contents,
        @JsonIgnore List<Link> actions) {

    private static final List<String> KINDS = List.of("request", "event", "message", "delivery");
    static final Comparator<Step> IN_ORDER =
            Comparator.comparing(Step::at).thenComparing(step -> KINDS.indexOf(step.kind));

    record Labelled(String label, String text) {}

    Step(Instant at, String service, String kind, String outcome, String title) {
        this(at, service, kind, outcome, title, new LinkedHashMap<>(), new ArrayList<>(), new ArrayList<>());
    }

    /** Leaves out what is null or empty. */
    Step fact(String name, @Nullable Object value) {
        if (value != null && !value.toString().isEmpty()) {
            facts.put(name, value.toString());
        }
        return this;
    }

    Step content(String label, @Nullable String text) {
        if (text != null && !text.isEmpty()) {
            contents.add(new Labelled(label, text));
        }
        return this;
    }

    Step offering(List<Link> links) {
        actions.addAll(links);
        return this;
    }

    List<Labelled> factList() {
        return facts.entrySet().stream()
                .map(fact -> new Labelled(fact.getKey(), fact.getValue()))
                .toList();
    }
}
