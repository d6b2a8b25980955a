package dev.once.bench.http;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Project;
import dev.once.bench.Sql;
import dev.once.bench.Workload;
import dev.once.stack.Database;
import dev.once.stack.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** What a storm of identical charges costs the database, with the Redis gate and without. Less is better. */
public final class TwinStorms implements Workload {
    private static final int INSTANCES = 3;
    private static final int TWINS = 60;

    private static final String SLOW_DOWN = """
        create function slowly() returns trigger language plpgsql as 'begin perform pg_sleep(0.3); return new; end';
        create trigger slowly before insert on point_history for each row execute function slowly()
        """;

    @Override
    public String name() {
        return "twins";
    }

    @Override
    public void run(Bench bench) throws Exception {
        Database database = bench.stack().freshDatabase();
        try (var redis = new RedisServer(Project.root().resolve("bench/target"));
                var plain = new Cluster("once", bench, database, Map.of());
                var gated =
                        new Cluster("once-with-gate", bench, database, Map.of("spring.data.redis.url", redis.url()))) {
            compare(bench, "twins, quick charge", bench.size(200), plain, gated);
            Sql.on(database).execute(SLOW_DOWN);
            compare(bench, "twins, charge of 300 ms", bench.size(10), plain, gated);
        }
        Sql.drop(bench.stack(), database);
    }

    private static void compare(Bench bench, String row, int storms, Cluster plain, Cluster gated) throws Exception {
        bench.compare(row, "transactions a storm", plain.contender(storms), gated.contender(storms))
                .atMost(gated.name, 1, plain.name)
                .note("A storm is %d identical requests at once over %d instances.".formatted(TWINS, INSTANCES));
    }

    private static final class Cluster implements AutoCloseable {
        private final List<ProducerInstance> instances = new ArrayList<>();
        private final LongAdder transactions = new LongAdder();
        private final String name;
        private final Database database;

        Cluster(String name, Bench bench, Database database, Map<String, String> settings) {
            this.name = name;
            this.database = database;
            for (int i = 0; i < INSTANCES; i++) {
                instances.add(new ProducerInstance(bench, database, settings));
                instances.get(i).countTransactionsOfRequests(transactions);
            }
        }

        Contender contender(int storms) {
            return new Contender(name, warmUp -> {
                PointTables.empty(database);
                transactions.reset();
                String run = UUID.randomUUID() + "-";
                CyclicBarrier start = new CyclicBarrier(TWINS);
                Caller.inParallel(TWINS, instances, (index, caller) -> {
                    for (int storm = 0; storm < storms; storm++) {
                        start.await(1, TimeUnit.MINUTES);
                        caller.charge(ProducerInstance.CHARGE, run + storm, storm);
                    }
                });
                PointTables.expectCharges(database, storms);
                return transactions.doubleValue() / storms;
            });
        }

        @Override
        public void close() {
            instances.forEach(ProducerInstance::close);
        }
    }
}
