package dev.once.console.status;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** An hour as stacked bars, one a minute and a colour for each consumer, on a canvas of 600 by 100. */
record Chart(String title, String unit, long peak, List<Bar> bars) {
    private static final int COLOURS = 6;

    record Series(String name, int colour, List<Activity.Minute> minutes) {

        static Series numbered(int number, String name, List<Activity.Minute> minutes) {
            return new Series(name, number % COLOURS, minutes);
        }
    }

    record Bar(int x, double y, double height, int colour, String consumer, Instant minute, long value) {}

    static Chart of(String title, String unit, List<Series> all, ToLongFunction<Activity.Minute> figure) {
        int minutes = all.get(0).minutes().size();
        long peak = IntStream.range(0, minutes)
                .mapToLong(i -> all.stream()
                        .map(series -> series.minutes().get(i))
                        .mapToLong(figure)
                        .sum())
                .max()
                .orElse(0);
        List<Bar> bars = new ArrayList<>();
        for (int i = 0; i < minutes; i++) {
            double top = 100;
            for (Series series : all) {
                Activity.Minute minute = series.minutes().get(i);
                long value = figure.applyAsLong(minute);
                if (value > 0) {
                    double height = Math.max(1, 94.0 * value / peak);
                    top -= height;
                    bars.add(new Bar(10 * i + 1, top, height, series.colour(), series.name(), minute.start(), value));
                }
            }
        }
        return new Chart(title, unit, peak, bars);
    }
}
