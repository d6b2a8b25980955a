package dev.once.bench.consume;

import dev.once.bench.Bench;
import dev.once.bench.Workload;
import dev.once.bench.drain.Drain;
import dev.once.bench.drain.Feed;
import dev.once.bench.drain.Feed.Entry;
import dev.once.bench.drain.ShopTables;
import dev.once.bench.peer.LikeWrites;
import dev.once.bench.peer.Peers;
import dev.once.cli.demo.SampleEvent;
import dev.once.cli.demo.SampleEvents;
import java.util.function.Function;

/** Likes that differ from the usual ones in one way each: their partitions, their products or their size. */
public final class Shapes implements Workload {
    private static final int RECORDS = 300_000;
    private static final int LARGE_RECORDS = 500;

    private record Shape(String name, int partitions, int products) {}

    @Override
    public String name() {
        return "shapes";
    }

    @Override
    public void run(Bench bench) throws Exception {
        int partitions = bench.options().partitions;
        int products = bench.options().products;
        Shape[] shapes = {
            new Shape("1 partition", 1, products),
            new Shape("64 partitions", 64, products),
            new Shape("1 product", partitions, 1),
            new Shape("1 M products", partitions, 1_000_000)
        };
        for (Shape shape : shapes) {
            compare(bench, shape, RECORDS, Entry::of, Drain.UNIT);
        }
        compare(bench, new Shape("1 MB records", partitions, products), LARGE_RECORDS, Samples::padded, "MB/s");
    }

    private void compare(Bench bench, Shape shape, int usual, Function<SampleEvent, Entry> form, String unit)
            throws Exception {
        SampleEvents samples = Samples.of(bench);
        samples = samples.withSize(shape.products, samples.users());
        int records = bench.size(usual);
        Feed feed = Feed.publish(
                bench.stack(),
                Feed.newTopic(),
                shape.partitions,
                samples.likes(records).map(form));
        Drain drain = new Drain(bench, feed, ShopTables.equalTo(samples.likes(records)));
        bench.compare(
                name() + ", " + shape.name,
                unit,
                drain.by("once", Likes.once(bench)),
                drain.by("hand-tuned", Peers.handTuned(bench, new LikeWrites(), true)));
    }
}
