package dev.once.bench.outbox;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Profile;
import dev.once.bench.Sql;
import dev.once.bench.Workload;
import dev.once.bench.drain.ShopTables;
import dev.once.stack.Database;
import dev.once.stack.sandbox.Faults;
import dev.once.stack.sandbox.Partner;
import dev.once.stack.sandbox.SandboxPartner;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** The outbox to a partner that takes 20 ms, against the most that its concurrency allows. */
public final class ToWebhook implements Workload {
    private static final Duration LATENCY = Duration.ofMillis(20);
    private static final int MESSAGES_PER_WORKER = 250;
    // At 20 ms each, a run ends before the HTTP client and server are compiled. So the warm-up has no delay.
    private static final int WARM_UP_MESSAGES = 15_000;

    @Override
    public String name() {
        return "outbox-webhook";
    }

    @Override
    public void run(Bench bench) throws Exception {
        for (int concurrency : new int[] {16, 64}) {
            bench.compare(
                            name() + "-" + concurrency,
                            Messages.UNIT,
                            once(bench, "once", true, concurrency),
                            once(bench, "once-no-dedup", false, concurrency),
                            new Contender("limit", warmUp -> concurrency * 1000.0 / LATENCY.toMillis()))
                    .atLeast("once", 0.85, "limit")
                    .atLeast("once-no-dedup", 0.85, "limit")
                    .note("once-no-dedup sends to a partner that does not deduplicate, so it claims nothing ahead.");
        }
    }

    private static Contender once(Bench bench, String name, boolean deduplicates, int concurrency) {
        return new Contender(name, warmUp -> {
            int count = warmUp ? WARM_UP_MESSAGES : bench.size(concurrency * MESSAGES_PER_WORKER);
            Database database = ShopTables.create(bench.stack());
            try (Partner partner = SandboxPartner.named(Messages.DESTINATION)
                    .deduplicating(deduplicates)
                    .faults(warmUp ? Faults.NONE : Faults.NONE.slow(1, LATENCY))
                    .start()) {
                Map<String, String> settings = new HashMap<>(partner.settings());
                settings.put("once.destinations." + partner.name() + ".concurrency", Integer.toString(concurrency));
                double rate;
                try (Sender sender = new Sender(database, settings)) {
                    sender.commitAll(count, Messages.PER_TRANSACTION);
                    Messages.settle(database);
                    try (Profile unused = bench.profile("webhook-" + concurrency + "-" + name)) {
                        long began = System.nanoTime();
                        sender.start();
                        Messages.await(() -> partner.effects() >= count);
                        rate = Messages.perSecond(count, began);
                    }
                }
                expectEachOnce(database, partner, count);
                return rate;
            } finally {
                Sql.drop(bench.stack(), database);
            }
        });
    }

    static void expectEachOnce(Database database, Partner partner, int count) {
        Sql.expect(database, "select count(*) from once.outbox where status = 'delivered'", count);
        if (partner.effects() != count) {
            throw new IllegalStateException(
                    "Wrong result: " + partner.effects() + " effects of " + count + " messages");
        }
    }
}
