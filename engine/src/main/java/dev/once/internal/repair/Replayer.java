package dev.once.internal.repair;

import static java.util.Objects.requireNonNull;

import dev.once.internal.batch.Applier;
import dev.once.internal.batch.BatchResult;
import dev.once.internal.batch.Item;
import dev.once.internal.batch.Rehearsal;
import dev.once.internal.batch.Tally;
import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.Partition;
import dev.once.internal.position.Checkpoint;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a range of a consumer's topics again, beside live traffic, and applies what never was. It stops at the
 * checkpoints: what lies past them is the live loop's, in its order.
 */
public final class Replayer {

    /**
     * What to replay; a missing end is open.
     *
     * @param belowFloor also read what an earlier consumer may have applied
     */
    public record Range(@Nullable Bound from, @Nullable Bound to, boolean belowFloor) {
        public static final Range ALL = new Range(null, null, false);
    }

    private record Stretch(Partition partition, long from, long to) {}

    private final History history;
    private final Applier applier;
    private final Redriver redriver;

    public Replayer(History history, Applier applier, Redriver redriver) {
        this.history = history;
        this.applier = applier;
        this.redriver = redriver;
    }

    /** Running it again after a failure is harmless. */
    public Tally replay(Range range, boolean execute, Progress progress) {
        List<Stretch> stretches = stretches(range);
        Run run = new Run(
                execute ? null : new Rehearsal(),
                progress,
                stretches.stream().mapToLong(s -> s.to() - s.from()).sum());
        try (TopicReader reader = history.open()) {
            for (Stretch stretch : stretches) {
                if (!reader.read(stretch.partition(), stretch.from(), stretch.to(), run)) {
                    break;
                }
            }
        }
        return run.tally;
    }

    private List<Stretch> stretches(Range range) {
        List<Checkpoint> checkpoints = history.checkpoints();
        List<Partition> partitions =
                checkpoints.stream().map(Checkpoint::partition).toList();
        Set<Integer> named = new HashSet<>();
        Stream.of(range.from(), range.to()).forEach(bound -> {
            if (bound instanceof Bound.Offsets offsets) {
                named.addAll(offsets.byPartition().keySet());
            }
        });
        for (int number : named) {
            if (partitions.stream().noneMatch(partition -> partition.number() == number)) {
                throw new IllegalArgumentException("The consumer has no partition " + number);
            }
        }
        Map<Partition, Long> starts = history.broker().starts(partitions);
        List<Stretch> stretches = new ArrayList<>();
        for (Checkpoint checkpoint : checkpoints) {
            Partition partition = checkpoint.partition();
            long lowest = Math.max(requireNonNull(starts.get(partition)), range.belowFloor() ? 0 : checkpoint.floor());
            long highest = checkpoint.truncatedTo() == null ? checkpoint.next() : checkpoint.truncatedTo();
            long from = Math.max(lowest, offset(range.from(), partition, 0, 0));
            long to = Math.min(highest, offset(range.to(), partition, 1, Long.MAX_VALUE));
            if (from < to && (named.isEmpty() || named.contains(partition.number()))) {
                stretches.add(new Stretch(partition, from, to));
            }
        }
        return stretches;
    }

    private long offset(@Nullable Bound bound, Partition partition, int past, long open) {
        if (bound instanceof Bound.Time at) {
            long offset = requireNonNull(history.broker()
                    .offsetsAt(List.of(partition), Math.max(0, at.time().toEpochMilli()))
                    .get(partition));
            return offset < 0 ? Long.MAX_VALUE : offset;
        }
        Long offset =
                bound instanceof Bound.Offsets offsets ? offsets.byPartition().get(partition.number()) : null;
        return offset == null ? open : Math.min(offset, Long.MAX_VALUE - 1) + past;
    }

    private final class Run implements TopicReader.Sink, Applier.Listener {
        private final @Nullable Rehearsal rehearsal;
        private final Progress progress;
        private final long total;
        private Tally tally = Tally.ZERO;
        private long done;

        Run(@Nullable Rehearsal rehearsal, Progress progress, long total) {
            this.rehearsal = rehearsal;
            this.progress = progress;
            this.total = total;
        }

        @Override
        public boolean take(List<KafkaRecord> records, long offsets) {
            List<Item> items = records.stream().map(Item::replayed).toList();
            if (rehearsal == null) {
                applier.apply(items, false, this);
            } else {
                tally = tally.plus(applier.rehearse(items, rehearsal));
            }
            done += offsets;
            return wantsMore();
        }

        @Override
        public void committed(List<Item> items, BatchResult result) {
            tally = tally.plus(result);
            redriver.release(result.freedKeys(), () -> true);
        }

        @Override
        public boolean wantsMore() {
            return progress.step(tally, done, total);
        }
    }
}
