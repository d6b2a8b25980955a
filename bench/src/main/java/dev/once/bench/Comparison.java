package dev.once.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The figures of one row, and the targets that they are held to. A target whose contenders did not run is left out. */
public record Comparison(String row, String unit, List<Figure> figures, List<Target> targets, List<String> notes) {

    public record Figure(String contender, double median, double min, double max, List<Double> runs) {
        static Figure of(String contender, List<Double> runs) {
            List<Double> sorted = runs.stream().sorted().toList();
            int last = sorted.size() - 1;
            double median = (sorted.get(last / 2) + sorted.get((last + 1) / 2)) / 2;
            return new Figure(contender, median, sorted.get(0), sorted.get(last), runs);
        }
    }

    public record Target(String what, double value, String wanted, boolean met) {}

    Comparison(String row, String unit, List<Figure> figures) {
        this(row, unit, figures, new ArrayList<>(), new ArrayList<>());
    }

    /** The contender's median is to be at least {@code ratio} times the highest among the others. */
    public Comparison atLeast(String contender, double ratio, String... others) {
        return ratio(contender, others, ratio, true);
    }

    /** The same for a figure where less is better. */
    public Comparison atMost(String contender, double ratio, String other) {
        return ratio(contender, new String[] {other}, ratio, false);
    }

    /** The contender's median itself is to be at most {@code limit}. */
    public Comparison atMost(String contender, double limit) {
        figure(contender)
                .ifPresent(own -> targets.add(new Target(contender, own.median, "<= " + limit, own.median <= limit)));
        return this;
    }

    /** Something that a reader of the figures must know, such as that a slow peer read only a part of the input. */
    public Comparison note(String note) {
        notes.add(note);
        return this;
    }

    private Comparison ratio(String contender, String[] others, double wanted, boolean atLeast) {
        Optional<Figure> best = Arrays.stream(others)
                .flatMap(other -> figure(other).stream())
                .max((a, b) -> Double.compare(a.median, b.median));
        figure(contender)
                .ifPresent(own -> best.ifPresent(other -> {
                    double value = own.median / other.median;
                    targets.add(new Target(
                            contender + " / " + other.contender,
                            value,
                            (atLeast ? ">= " : "<= ") + wanted,
                            atLeast ? value >= wanted : value <= wanted));
                }));
        return this;
    }

    private Optional<Figure> figure(String contender) {
        return figures.stream().filter(each -> each.contender.equals(contender)).findFirst();
    }
}
