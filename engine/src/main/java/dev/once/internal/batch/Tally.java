package dev.once.internal.batch;

/** How many records ended in each way. In a dry run, {@code applied} counts those that would be attempted. */
public record Tally(long applied, long duplicate, long ignored, long parked) {
    public static final Tally ZERO = new Tally(0, 0, 0, 0);

    public Tally plus(BatchResult result) {
        return new Tally(
                applied + result.applied(),
                duplicate + result.duplicate(),
                ignored + result.ignored(),
                parked + result.parked());
    }

    public Tally withParked(long count) {
        return new Tally(applied, duplicate, ignored, count);
    }

    public long records() {
        return applied + duplicate + ignored + parked;
    }
}
