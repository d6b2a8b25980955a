package dev.once.bench;

import dev.once.bench.Comparison.Figure;
import dev.once.bench.Comparison.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** The results of a run, as a table and as JSON. */
final class Report {
    private static final String HEAD = "%-22s %-26s %12s %8s  %s%n";

    private final Options options;
    private final List<Comparison> rows = new ArrayList<>();
    private final Map<String, String> failures = new LinkedHashMap<>();

    Report(Options options) {
        this.options = options;
    }

    Comparison add(String row, String unit, Map<String, List<Double>> runs) {
        Comparison comparison = new Comparison(
                row,
                unit,
                runs.entrySet().stream()
                        .map(each -> Figure.of(each.getKey(), each.getValue()))
                        .toList());
        rows.add(comparison);
        return comparison;
    }

    void failed(String workload, Throwable why) {
        failures.put(workload, why.toString());
    }

    boolean hasFailures() {
        return !failures.isEmpty();
    }

    String table() {
        StringBuilder table = new StringBuilder("%nSeed %d, scale %s, median of %d; spread is (max - min) / median.%n%n"
                .formatted(options.seed, options.scale, options.rounds));
        table.append(HEAD.formatted("Row", "Contender", "Median", "Spread", "Unit"));
        for (Comparison row : rows) {
            for (Figure figure : row.figures()) {
                String median = (figure.median() < 1000 ? "%,.1f" : "%,.0f").formatted(figure.median());
                String spread = "%.0f%%".formatted(100 * (figure.max() - figure.min()) / figure.median());
                table.append(HEAD.formatted(row.row(), figure.contender(), median, spread, row.unit()));
            }
            for (Target target : row.targets()) {
                table.append("  %s = %.2f, target %s: %s%n"
                        .formatted(target.what(), target.value(), target.wanted(), target.met() ? "met" : "MISSED"));
            }
            row.notes().forEach(note -> table.append("  %s%n".formatted(note)));
        }
        failures.forEach((workload, why) -> table.append("%s FAILED: %s%n".formatted(workload, why)));
        return table.toString();
    }

    void write(Path file) throws IOException {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("seed", options.seed);
        json.put("scale", options.scale);
        json.put("partitions", options.partitions);
        json.put("settings", options.settings);
        json.put("postgresSettings", options.postgresSettings);
        json.put("java", Runtime.version().toString());
        json.put("processors", Runtime.getRuntime().availableProcessors());
        json.put("rows", rows);
        json.put("failures", failures);
        Files.createDirectories(file.toAbsolutePath().getParent());
        JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValue(file, json);
    }
}
