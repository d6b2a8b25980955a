package dev.once.bench.consume;

import dev.once.bench.Bench;
import dev.once.bench.Workload;
import dev.once.bench.drain.Drain;
import dev.once.bench.drain.Reader;
import dev.once.stack.FaultProxy;
import java.time.Duration;

/** Likes with the database a millisecond away. */
public final class RoundTrip implements Workload {

    @Override
    public String name() {
        return "round-trip";
    }

    @Override
    public void run(Bench bench) throws Exception {
        Drain likes = Samples.likes(bench, bench.size(Samples.LIKES));
        bench.compare(
                        name(),
                        Drain.UNIT,
                        likes.by("near", through(bench, Duration.ZERO)),
                        likes.by("1-ms-away", through(bench, Duration.ofMillis(1))))
                .atLeast("1-ms-away", 0.85, "near")
                .note("Both go through the proxy that adds the delay, since it takes processor time too.");
    }

    private static Reader through(Bench bench, Duration delay) {
        return (database, feed) -> {
            FaultProxy proxy = FaultProxy.to(database);
            proxy.delay(delay);
            Reader.Running once = Likes.once(bench).start(database, proxy.database(), feed);
            return new Reader.Running(once::done, () -> {
                once.close();
                proxy.close();
            });
        };
    }
}
