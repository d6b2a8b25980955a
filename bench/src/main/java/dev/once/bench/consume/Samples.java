package dev.once.bench.consume;

import dev.once.bench.Bench;
import dev.once.bench.drain.Drain;
import dev.once.bench.drain.Feed;
import dev.once.bench.drain.ShopTables;
import dev.once.cli.demo.SampleEvent;
import dev.once.cli.demo.SampleEvents;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The seeded input of the consumer workloads. */
final class Samples {
    static final int LIKES = 1_000_000;

    /** A peer with a transaction a record reads one part in so many. Its tables stay smaller, which favours it. */
    static final int SLOW_PART = 25;

    static final String SLOW_NOTE = "Peers with a transaction a record read the first 4% of the records.";

    private static final String PADDING = "x".repeat(1_000_000);

    private Samples() {}

    static SampleEvents of(Bench bench) {
        SampleEvents usual = SampleEvents.seeded(bench.options().seed);
        return usual.withSize(bench.options().products, usual.users());
    }

    static Feed publish(Bench bench, Stream<Feed.Entry> entries) {
        return Feed.publish(bench.stack(), Feed.newTopic(), bench.options().partitions, entries);
    }

    /** The event as a record of 1 MB. */
    static Feed.Entry padded(SampleEvent event) {
        String json = new String(event.json(), StandardCharsets.UTF_8);
        String padded = "{\"note\":\"" + PADDING + "\"," + json.substring(1);
        return new Feed.Entry(event.data().key(), padded.getBytes(StandardCharsets.UTF_8), List.of());
    }

    static Drain drain(Bench bench, Supplier<Stream<SampleEvent>> events) {
        return new Drain(bench, publish(bench, events.get().map(Feed.Entry::of)), ShopTables.equalTo(events.get()));
    }

    static Drain likes(Bench bench, long records) {
        return drain(bench, () -> of(bench).likes(records));
    }
}
