package dev.once.console.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.once.internal.repair.Rebuilder.Difference;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What an action did, has done so far, or would do.
 *
 * @param tables for a rebuild, how each differs
 */
public record Outcome(boolean dryRun, Map<String, Long> counts, List<String> notes, List<Difference> tables) {

    public static Outcome of(boolean dryRun, Map<String, Long> counts) {
        return new Outcome(dryRun, counts, List.of(), List.of());
    }

    public Outcome noting(List<String> more) {
        return new Outcome(
                dryRun, counts, Stream.concat(notes.stream(), more.stream()).toList(), tables);
    }

    /** Adds what an earlier attempt has used up. What it merely saw, this one has seen again. */
    Outcome after(Outcome earlier) {
        Map<String, Long> all = new LinkedHashMap<>(counts);
        for (String lasting : List.of("applied", "discarded")) {
            all.computeIfPresent(lasting, (name, count) -> count + earlier.counts.getOrDefault(name, 0L));
        }
        return new Outcome(dryRun, all, notes, tables);
    }

    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public String summary() {
        return counts.entrySet().stream()
                .map(count -> String.format(Locale.ROOT, "%,d %s", count.getValue(), phrase(count.getKey())))
                .collect(Collectors.joining(", "));
    }

    private String phrase(String count) {
        return switch (count) {
            case "applied" -> dryRun ? "to attempt" : "applied";
            case "parked" -> dryRun ? "to end up parked" : "parked";
            case "discarded" -> dryRun ? "to discard" : "discarded";
            case "resent" -> dryRun ? "to send again" : "queued again";
            case "marked" -> dryRun ? "to mark as delivered" : "marked as delivered";
            case "skipped" -> dryRun ? "to skip" : "skipped";
            case "projected" -> "events projected";
            default -> count;
        };
    }
}
