package dev.once.internal.outbox;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** Gauges of each destination's backlog. They are read from the database, so every instance reports the same. */
final class OutboxMetrics implements MeterBinder {
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Routes routes;
    private final Supplier<List<DestinationStatus>> statuses;
    private List<DestinationStatus> measured = List.of();
    private long measuredAt = System.nanoTime() - FRESH_NANOS;

    OutboxMetrics(Routes routes, Supplier<List<DestinationStatus>> statuses) {
        this.routes = routes;
        this.statuses = statuses;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (Route route : routes.all()) {
            for (DeliveryStatus status : DeliveryStatus.OPEN) {
                gauge("once.outbox.backlog", route, destination -> destination.count(status))
                        .description("Undelivered messages")
                        .tag("status", status.label())
                        .register(registry);
            }
            gauge("once.outbox.oldest.age", route, OutboxMetrics::oldestAge)
                    .description("How long the oldest undelivered message has waited")
                    .baseUnit("seconds")
                    .register(registry);
            gauge("once.outbox.paused", route, destination -> destination.pausedAt() == null ? 0 : 1)
                    .description("1 while the destination is paused")
                    .register(registry);
        }
    }

    private Gauge.Builder<?> gauge(String name, Route route, ToDoubleFunction<DestinationStatus> value) {
        return Gauge.builder(
                        name,
                        () -> measured().stream()
                                .filter(destination -> destination.name().equals(route.name()))
                                .mapToDouble(value)
                                .findFirst()
                                .orElse(Double.NaN))
                .tag("destination", route.name());
    }

    private static double oldestAge(DestinationStatus destination) {
        Instant oldest = destination.oldest();
        return oldest == null
                ? 0
                : Math.max(0, Duration.between(oldest, Instant.now()).toMillis() / 1000.0);
    }

    private synchronized List<DestinationStatus> measured() {
        if (System.nanoTime() - measuredAt >= FRESH_NANOS) {
            try {
                measured = statuses.get();
            } catch (RuntimeException e) {
                // No value is better than a stale one, and the relay reports the database's trouble.
                measured = List.of();
            }
            measuredAt = System.nanoTime();
        }
        return measured;
    }
}
