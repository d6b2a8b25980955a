package dev.once.console.status;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Up to an hour as stacked bars: one a minute, 10 wide and at most 100 high, with a colour for each consumer. */
record Chart(String title, String unit, long peak, int span, int width, List<Bar> bars) {
    private static final int SHORTEST_SPAN = 10;
    private static final int COLOURS = 6;

    record Series(String name, int colour, List<Activity.Minute> minutes) {

        static Series numbered(int number, String name, List<Activity.Minute> minutes) {
            return new Series(name, number % COLOURS, minutes);
        }
    }

    record Bar(int x, double y, double height, int colour, String consumer, Instant minute, long value) {}

    static Chart of(String title, String unit, List<Series> all, ToLongFunction<Activity.Minute> figure) {
        int minutes = all.get(0).minutes().size();
        int first = IntStream.range(0, minutes - SHORTEST_SPAN)
                .filter(i -> all.stream()
                        .map(series -> series.minutes().get(i))
                        .anyMatch(minute -> minute.counts().records() + minute.lag() > 0))
                .findFirst()
                .orElse(minutes - SHORTEST_SPAN);
        long peak = IntStream.range(0, minutes)
                .mapToLong(i -> all.stream()
                        .map(series -> series.minutes().get(i))
                        .mapToLong(figure)
                        .sum())
                .max()
                .orElse(0);
        List<Bar> bars = new ArrayList<>();
        for (int i = first; i < minutes; i++) {
            double top = 100;
            for (Series series : all) {
                Activity.Minute minute = series.minutes().get(i);
                long value = figure.applyAsLong(minute);
                if (value > 0) {
                    double height = Math.max(1, 94.0 * value / peak);
                    top -= height;
                    bars.add(new Bar(
                            10 * (i - first) + 1, top, height, series.colour(), series.name(), minute.start(), value));
                }
            }
        }
        return new Chart(title, unit, peak, minutes - first, 10 * (minutes - first), bars);
    }
}
