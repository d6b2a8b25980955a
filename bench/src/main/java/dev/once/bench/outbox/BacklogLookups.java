package dev.once.bench.outbox;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.internal.outbox.Deliveries;
import dev.once.internal.outbox.Delivery;
import dev.once.internal.outbox.DeliveryFilter;
import java.util.List;
import java.util.function.LongSupplier;

/** What status, the list of deliveries and a trace ask of a large backlog. */
final class BacklogLookups {
    private static final int PAGE = 50;

    private BacklogLookups() {}

    static void time(Bench bench, String row, Deliveries deliveries, int backlog) throws Exception {
        DeliveryFilter all = DeliveryFilter.of(null);
        List<Delivery> first = deliveries.list(all, null, 1);
        bench.compare(
                        row,
                        "ms",
                        millis(
                                "status",
                                backlog,
                                () -> deliveries.status().get(0).undelivered()),
                        millis(
                                "groups",
                                backlog,
                                () -> deliveries.groups(all).get(0).count()),
                        millis(
                                "page",
                                PAGE,
                                () -> deliveries
                                        .list(all, first.get(0).cursor(), PAGE)
                                        .size()),
                        millis(
                                "by-id",
                                1,
                                () -> deliveries
                                        .find(List.of(first.get(0).id()))
                                        .size()))
                .atMost("status", 200)
                .atMost("groups", 200)
                .atMost("page", 200)
                .atMost("by-id", 200);
    }

    private static Contender millis(String name, long expected, LongSupplier lookUp) {
        return new Contender(name, warmUp -> {
            long began = System.nanoTime();
            long found = lookUp.getAsLong();
            if (found != expected) {
                throw new IllegalStateException("Wrong result: " + name + " found " + found + ", not " + expected);
            }
            return (System.nanoTime() - began) / 1e6;
        });
    }
}
