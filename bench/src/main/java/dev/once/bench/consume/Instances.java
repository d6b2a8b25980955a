package dev.once.bench.consume;

import dev.once.bench.Bench;
import dev.once.bench.Workload;
import dev.once.bench.drain.Drain;
import dev.once.bench.drain.OnceGroup;
import dev.once.bench.drain.OnceReader;

/** Likes and orders on one, two and three instances that share a group and a database. */
public final class Instances implements Workload {
    private static final int LIKES = 400_000;
    private static final int ORDERS = 150_000;

    @Override
    public String name() {
        return "instances";
    }

    @Override
    public void run(Bench bench) throws Exception {
        compare(bench, "likes", Samples.likes(bench, bench.size(LIKES)), Likes.once(bench));
        compare(bench, "orders", Orders.drain(bench, bench.size(ORDERS)), Orders.once(bench));
    }

    private void compare(Bench bench, String work, Drain drain, OnceReader once) throws Exception {
        bench.compare(
                        name() + ", " + work,
                        Drain.UNIT,
                        drain.by("one", new OnceGroup(once, 1)),
                        drain.by("two", new OnceGroup(once, 2)),
                        drain.by("three", new OnceGroup(once, 3)))
                .note("All share this JVM's processors. Each has fetched its first batches when the clock starts.");
    }
}
