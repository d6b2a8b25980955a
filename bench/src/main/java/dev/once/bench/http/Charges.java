package dev.once.bench.http;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Project;
import dev.once.bench.Sql;
import dev.once.bench.WarmUp;
import dev.once.bench.Workload;
import dev.once.stack.Database;
import dev.once.stack.RedisServer;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;

/** Point charges over HTTP, each under a new random key. */
public final class Charges implements Workload {
    private static final int CALLERS = 16;
    private static final int USERS = 100_000;
    private static final int WARM_UP = 10_000;
    private static final int WARM_UP_PASSES = 8;

    @Override
    public String name() {
        return "charges";
    }

    @Override
    public void run(Bench bench) throws Exception {
        Database database = bench.stack().freshDatabase();
        try (var redis = new RedisServer(Project.root().resolve("bench/target"));
                var plain = new ProducerInstance(
                        bench,
                        database,
                        Map.of("spring.data.redis.url", redis.url(), "once.requests.redis-gate", "false"));
                var gated = new ProducerInstance(bench, database, Map.of("spring.data.redis.url", redis.url()))) {
            var load = new Load(bench, database, new SplittableRandom(bench.options().seed));
            bench.compare(
                            "charges",
                            "requests/s",
                            load.contender("once", plain, ProducerInstance.CHARGE),
                            load.contender("three-transactions", plain, "/peers/three-transactions"),
                            load.contender("redis-only", plain, "/peers/redis-only"),
                            load.contender("no-key", plain, "/peers/no-key"),
                            load.contender("once-with-gate", gated, ProducerInstance.CHARGE))
                    .atLeast("once", 1.5, "three-transactions")
                    .atLeast("once", 0.9, "redis-only")
                    .note("%d connections, %,d users. Redis keeps nothing on disk.".formatted(CALLERS, USERS));
        }
        Sql.drop(bench.stack(), database);
    }

    private record Load(Bench bench, Database database, SplittableRandom seeds) {

        Contender contender(String name, ProducerInstance instance, String path) {
            return new Contender(
                    name,
                    warmUp -> warmUp
                            ? WarmUp.of(WARM_UP_PASSES, () -> run(name, instance, path, WARM_UP))
                            : run(name, instance, path, bench.size(40_000)));
        }

        private double run(String name, ProducerInstance instance, String path, int requests) throws Exception {
            int each = Math.max(1, requests / CALLERS);
            long[] seedOf = seeds.longs(CALLERS).toArray();
            PointTables.empty(database);
            double seconds;
            try (var unused = bench.profile(name)) {
                long began = System.nanoTime();
                Caller.inParallel(CALLERS, List.of(instance), (index, caller) -> {
                    var random = new SplittableRandom(seedOf[index]);
                    for (int i = 0; i < each; i++) {
                        String key = new UUID(random.nextLong(), random.nextLong()).toString();
                        caller.charge(path, key, random.nextInt(USERS));
                    }
                });
                seconds = (System.nanoTime() - began) / 1e9;
            }
            PointTables.expectCharges(database, (long) each * CALLERS);
            return each * CALLERS / seconds;
        }
    }
}
