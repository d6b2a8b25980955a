package dev.once.internal.inbox;

import dev.once.internal.batch.Applier;
import dev.once.internal.batch.BatchResult;
import dev.once.internal.batch.Tally;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** A consumer's metrics. */
final class ConsumerMeters implements Applier.Meter {
    private final AtomicReference<Tally> tally = new AtomicReference<>(Tally.ZERO);
    private final MeterRegistry registry;
    private final String consumer;
    private final DistributionSummary batchSize;
    private final Timer batchTime;

    ConsumerMeters(MeterRegistry registry, String consumer) {
        this.registry = registry;
        this.consumer = consumer;
        outcome("applied", Tally::applied);
        outcome("duplicate", Tally::duplicate);
        outcome("ignored", Tally::ignored);
        outcome("parked", Tally::parked);
        batchSize = DistributionSummary.builder("once.batch.size")
                .description("Records in a committed transaction")
                .tag("consumer", consumer)
                .register(registry);
        batchTime = Timer.builder("once.batch.time")
                .description("Time from reading a batch to its commit")
                .tag("consumer", consumer)
                .register(registry);
    }

    @Override
    public void committed(int size, BatchResult result, long nanos) {
        tally.updateAndGet(before -> before.plus(result));
        batchSize.record(size);
        batchTime.record(nanos, TimeUnit.NANOSECONDS);
    }

    Tally tally() {
        return Objects.requireNonNull(tally.get());
    }

    void watch(RunningConsumer running) {
        gauge(
                "once.consumer.up",
                "1 while nothing keeps this instance from consuming",
                () -> running.troubles().isEmpty() ? 1 : 0);
        gauge(
                "once.lag",
                "Offsets not yet applied, over all instances",
                () -> running.lag().stream().mapToLong(PartitionLag::lag).sum());
        gauge("once.parked", "Records that are parked", () -> running.parked().rows());
        gauge(
                "once.parked.oldest.seconds",
                "Age of the oldest parked record",
                () -> running.parked().oldest().toSeconds());
    }

    private void gauge(String name, String description, Supplier<Number> value) {
        Gauge.builder(name, value)
                .description(description)
                .tag("consumer", consumer)
                .register(registry);
    }

    private void outcome(String outcome, ToLongFunction<Tally> count) {
        FunctionCounter.builder("once.records", this, meters -> count.applyAsLong(meters.tally()))
                .description("Records by how they ended. A parked one is counted again when it is applied.")
                .tags("consumer", consumer, "outcome", outcome)
                .register(registry);
    }
}
