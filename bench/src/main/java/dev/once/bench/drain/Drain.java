package dev.once.bench.drain;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Profile;
import dev.once.bench.Sql;
import dev.once.bench.WarmUp;
import dev.once.stack.Database;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Times how fast a reader gets through a feed, on fresh tables that are checked afterwards. */
public record Drain(Bench bench, Feed feed, Supplier<Database> databases, Step prepare, Step check) {
    public static final String UNIT = "records/s";

    private static final double WARM_UP_SECONDS = 6;
    private static final int WARM_UP_PASSES = 4;
    private static final Duration STALLED = Duration.ofSeconds(60);

    private interface Timed {
        double rate(Database database) throws Exception;
    }

    public Drain(Bench bench, Feed feed, Step check) {
        this(bench, feed, () -> ShopTables.create(bench.stack()), Step.NONE, check);
    }

    public Drain after(Step step) {
        return new Drain(bench, feed, databases, prepare.then(step), check);
    }

    public Contender by(String name, Reader reader) {
        return new Contender(
                name, warmUp -> warmUp ? warmUp(reader) : onFreshTables(database -> measure(name, reader, database)));
    }

    /** Reads a whole feed, untimed. */
    public static Step reading(Reader reader, Feed feed) {
        return database -> {
            try (Reader.Running running = reader.start(database, feed)) {
                await(running, feed.records(), () -> false);
            }
        };
    }

    /** Returns the records done, once they are {@code records} or the wait is over. Throws if the reader stalls. */
    public static long await(Reader.Running running, long records, BooleanSupplier over) throws InterruptedException {
        long done = 0;
        long movedAt = System.nanoTime();
        while (done < records && !over.getAsBoolean()) {
            // Asking Once takes a query, so it is asked often only at the start and near the end.
            Thread.sleep(done == 0 || done > records * 0.7 || records < 200_000 ? 10 : 100);
            long now = running.done();
            if (now != done) {
                done = now;
                movedAt = System.nanoTime();
            } else if (System.nanoTime() - movedAt > STALLED.toNanos()) {
                throw new IllegalStateException("The reader stalled after " + done + " of " + records + " records");
            }
        }
        return done;
    }

    private double onFreshTables(Timed trial) throws Exception {
        Database database = databases.get();
        try {
            prepare.run(database);
            Sql.on(database).execute("checkpoint");
            System.gc();
            FirstPoll.reset();
            return trial.rate(database);
        } finally {
            Sql.drop(bench.stack(), database);
        }
    }

    /** Reads the feed, and again, until the JIT compiler has little left to do. It shares the processors. */
    private double warmUp(Reader reader) throws Exception {
        AtomicBoolean warm = new AtomicBoolean();
        double rate = 0;
        for (int pass = 0; pass < WARM_UP_PASSES && !warm.get(); pass++) {
            rate = onFreshTables(database -> {
                try (Reader.Running running = reader.start(database, feed)) {
                    await(running, 1, () -> false);
                    long before = WarmUp.compileMillis();
                    long done = await(running, feed.records(), () -> FirstPoll.secondsSince() > WARM_UP_SECONDS);
                    double seconds = FirstPoll.secondsSince();
                    warm.set(WarmUp.wasQuiet(before, seconds));
                    return done / seconds;
                }
            });
        }
        return rate;
    }

    private double measure(String name, Reader reader, Database database) throws Exception {
        double rate;
        try (Reader.Running running = reader.start(database, feed)) {
            await(running, 1, () -> FirstPoll.secondsSince() > 0);
            try (Profile unused = bench.profile(feed.topic() + "-" + name)) {
                rate = await(running, feed.records(), () -> false) / FirstPoll.secondsSince();
            }
        }
        check.run(database);
        return rate;
    }
}
