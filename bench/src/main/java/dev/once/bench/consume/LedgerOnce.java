package dev.once.bench.consume;

import dev.once.Ledger;
import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Sql;
import dev.once.bench.Workload;
import dev.once.bench.drain.OnceApplication;
import dev.once.bench.drain.ShopTables;
import dev.once.cli.demo.SampleEvent;
import dev.once.stack.Database;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** {@link Ledger#once} around one statement, from one thread, against the textbook's insert on the same pool. */
public final class LedgerOnce implements Workload {
    private static final int LONE_CALLS = 15_000;
    private static final int GROUPED_CALLS = 60_000;
    private static final int GROUP = 1_000;

    private static final String CLAIM =
            "insert into public.processed_event (consumer, event_id) values (?, ?) on conflict do nothing";

    @Override
    public String name() {
        return "ledger-once";
    }

    @Override
    public void run(Bench bench) throws Exception {
        Database database = ShopTables.create(bench.stack());
        try (var beans = OnceApplication.start(
                bench.stack().bootstrapServers(), database, bench.options().settings, none -> {})) {
            compare(bench, database, beans, bench.size(LONE_CALLS), 1);
            compare(bench, database, beans, bench.size(GROUPED_CALLS), GROUP);
        }
        Sql.drop(bench.stack(), database);
    }

    private void compare(Bench bench, Database database, BeanFactory beans, int count, int group) throws Exception {
        JdbcTemplate jdbc = beans.getBean(JdbcTemplate.class);
        Ledger textbook = (name, id, effect) -> {
            boolean isNew = jdbc.update(CLAIM, name, id) == 1;
            if (isNew) {
                effect.run();
            }
            return isNew;
        };
        List<String> ids = Samples.of(bench)
                .withDuplicates(0)
                .likes(count)
                .map(SampleEvent::id)
                .toList();
        Calls calls = new Calls(bench, database, jdbc, beans.getBean(TransactionTemplate.class), ids, group);
        for (boolean repeated : List.of(false, true)) {
            bench.compare(
                    "%s, %s x%d".formatted(name(), repeated ? "old" : "new", group),
                    "calls/s, %,d a transaction".formatted(group),
                    calls.by("once", beans.getBean(Ledger.class), "once.processed_event", repeated),
                    calls.by("textbook", textbook, "public.processed_event", repeated));
        }
    }

    private record Calls(
            Bench bench,
            Database database,
            JdbcTemplate jdbc,
            TransactionTemplate transaction,
            List<String> ids,
            int group) {

        Contender by(String name, Ledger ledger, String table, boolean repeated) {
            return new Contender(name, warmUp -> {
                jdbc.execute("truncate visit, " + table);
                if (repeated) {
                    call(ledger, GROUP);
                }
                double rate;
                try (var unused = bench.profile("ledger-once-" + name)) {
                    long began = System.nanoTime();
                    call(ledger, group);
                    rate = ids.size() * 1e9 / (System.nanoTime() - began);
                }
                Sql.expect(database, "select count(*) from " + table, ids.size());
                Sql.expect(database, "select count(*) from visit", ids.size());
                Sql.expect(database, "select count(distinct user_id) from visit", ids.size());
                return rate;
            });
        }

        private void call(Ledger ledger, int aTransaction) {
            for (int next = 0; next < ids.size(); next += aTransaction) {
                int first = next;
                transaction.executeWithoutResult(status -> {
                    for (int i = first; i < Math.min(first + aTransaction, ids.size()); i++) {
                        long user = i;
                        ledger.once("bench", ids.get(i), () -> jdbc.update("insert into visit values (?, 1)", user));
                    }
                });
            }
        }
    }
}
