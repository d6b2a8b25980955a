package dev.once.internal.outbox;

import dev.once.internal.database.Database;
import io.micrometer.core.instrument.MeterRegistry;

/** What a destination's loop and its lane share. */
record Relaying(
        Database database, DestinationQueue queue, Lease lease, Floor floor, Wakeups wakeups, MeterRegistry meters) {

    static Relaying of(String destination, Database database, Wakeups wakeups, MeterRegistry meters) {
        return new Relaying(
                database,
                new DestinationQueue(database.jdbc(), destination),
                new Lease(database.jdbc(), destination),
                new Floor(database.jdbc(), destination),
                wakeups,
                meters);
    }

    void count(String destination, DeliveryStatus outcome, int attempts) {
        meters.counter("once.outbox.attempts", "destination", destination, "outcome", outcome.label())
                .increment(attempts);
    }
}
