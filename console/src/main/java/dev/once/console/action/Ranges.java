package dev.once.console.action;

import dev.once.console.filter.Filter;
import dev.once.console.filter.Times;
import dev.once.internal.repair.Bound;
import dev.once.internal.repair.Replayer;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** Reads the range of a replay. */
final class Ranges {

    private Ranges() {}

    static Replayer.Range of(Filter filter) {
        Bound from = bound("from", filter.all("from"));
        Bound to = bound("to", filter.all("to"));
        boolean backwards = from instanceof Bound.Time first
                && to instanceof Bound.Time last
                && first.time().isAfter(last.time());
        if (from instanceof Bound.Offsets first && to instanceof Bound.Offsets last) {
            backwards = first.byPartition().entrySet().stream()
                    .anyMatch(start ->
                            start.getValue() > last.byPartition().getOrDefault(start.getKey(), Long.MAX_VALUE));
        }
        Assert.isTrue(!backwards, "--from is after --to.");
        return new Replayer.Range(from, to, filter.has("below-floor"));
    }

    private static @Nullable Bound bound(String option, List<String> values) {
        if (values.isEmpty()) {
            return null;
        }
        if (values.size() == 1 && !Times.isOffset(values.get(0))) {
            return new Bound.Time(Instant.parse(values.get(0)));
        }
        Map<Integer, Long> offsets = new HashMap<>();
        for (String value : values) {
            String[] parts = value.split(":", -1);
            Assert.isTrue(
                    Times.isOffset(value) && offsets.put(Integer.valueOf(parts[0]), Long.valueOf(parts[1])) == null,
                    () -> "--" + option + " takes one time, or one PARTITION:OFFSET for each partition.");
        }
        return new Bound.Offsets(offsets);
    }
}
