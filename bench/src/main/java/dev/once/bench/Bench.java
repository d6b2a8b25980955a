package dev.once.bench;

import dev.once.stack.LocalStack;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a workload runs on. */
public final class Bench {
    private final Options options;
    private final LocalStack stack;
    private final Report report;

    Bench(Options options, LocalStack stack, Report report) {
        this.options = options;
        this.stack = stack;
        this.report = report;
    }

    public Options options() {
        return options;
    }

    public LocalStack stack() {
        return stack;
    }

    /** The usual size times {@code --scale}. */
    public int size(int usual) {
        return (int) Math.max(1, Math.round(usual * options.scale));
    }

    /** Whether {@code --contenders} lets this one run, so that a workload can skip preparing for it. */
    public boolean wants(String contender) {
        return options.contenders.isEmpty() || options.contenders.contains(contender);
    }

    /** Wrap the timed part of a trial in this, for the profiling options. */
    public Profile profile(String name) {
        return new Profile(options, stack, name);
    }

    /** Warms each contender up, runs them in turn for each round, and reports their medians. */
    public Comparison compare(String row, String unit, Contender... contenders) throws Exception {
        List<Contender> chosen =
                List.of(contenders).stream().filter(each -> wants(each.name())).toList();
        Map<String, List<Double>> figures = new LinkedHashMap<>();
        for (int round = 1 - options.warmUps; round <= options.rounds; round++) {
            for (Contender contender : chosen) {
                double figure = contender.trial().run(round <= 0);
                String which = round <= 0 ? "warm-up" : "round " + round;
                System.err.printf("%s, %s, %s: %,.1f %s%n", row, contender.name(), which, figure, unit);
                if (round > 0) {
                    figures.computeIfAbsent(contender.name(), name -> new ArrayList<>())
                            .add(figure);
                }
            }
        }
        return report.add(row, unit, figures);
    }
}
