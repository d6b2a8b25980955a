package dev.once.bench.outbox;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Sql;
import dev.once.bench.Workload;
import dev.once.bench.drain.ShopTables;
import dev.once.stack.Database;
import dev.once.stack.JavaProcess;
import dev.once.stack.sandbox.Partner;
import dev.once.stack.sandbox.SandboxPartner;

/** A partner is back, and its backlog of a million drains from a process with a heap of 256 MiB. */
public final class SmallHeap implements Workload {
    private static final String OPEN = """
            select count(*) from once.outbox where destination = 'erp' and status = 'sending' and status_at is not null
            """;

    @Override
    public String name() {
        return "outbox-heap";
    }

    @Override
    public void run(Bench bench) throws Exception {
        bench.compare(name(), Messages.UNIT, new Contender("once", warmUp -> warmUp ? 0 : drain(bench)))
                .note("The figure includes the start of the process. Running out of memory fails the run.");
    }

    private static double drain(Bench bench) throws InterruptedException {
        int count = bench.size(DeadPartner.BACKLOG);
        Database database = ShopTables.create(bench.stack());
        Messages.queue(database, "erp", count);
        long began = System.nanoTime();
        try (Partner erp = SandboxPartner.named("erp").deduplicating(true).start();
                JavaProcess relay = JavaProcess.mainClass(Sender.class)
                        .jvmOptions("-Xmx256m", "-XX:+ExitOnOutOfMemoryError")
                        .arguments(Sender.arguments(database, erp.settings()))
                        .start(bench.stack().folder("logs").resolve("relay.log"))) {
            Messages.await(() -> !relay.isAlive() || (erp.effects() >= count && Sql.number(database, OPEN) == 0));
            if (!relay.isAlive()) {
                throw relay.failure("ended before its backlog was delivered");
            }
            double rate = Messages.perSecond(count, began);
            ToWebhook.expectEachOnce(database, erp, count);
            return rate;
        } finally {
            Sql.drop(bench.stack(), database);
        }
    }
}
