package dev.once.bench.consume;

import dev.once.bench.Bench;
import dev.once.bench.Sql;
import dev.once.bench.Workload;
import dev.once.bench.drain.Drain;
import dev.once.bench.drain.OnceReader;
import dev.once.bench.drain.ShopTables;
import dev.once.bench.drain.Step;
import dev.once.cli.demo.SampleEvents;
import dev.once.stack.Database;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;

/** Likes on a ledger that holds 20 million events already, against the same on an empty one. */
public final class LargeLedger implements Workload {
    private static final int ROWS = 20_000_000;

    /** The first half of the highest old key: anywhere for random ids, and before the samples' times for ordered ones. */
    private static final double ANY_KEY = 0x1p64;

    private static final double EARLIER_KEY = 1.7e12 * 0x1p16;

    // Keys are spread evenly and written in order, which takes a minute where random ones take many.
    private static final String FILL = """
            insert into once.processed_event (key, fingerprint, processed_at, record_offset, origin, event_id)
            select (lpad(to_hex((n * ?::float8 / 16)::bigint), 15, '0') || left(md5(n::text), 17))::uuid,
                   n, now(), n, 0, md5(n::text)::uuid
            from generate_series(0, ? - 1) as n
            """;

    @Override
    public String name() {
        return "large-ledger";
    }

    @Override
    public Map<String, String> postgresSettings() {
        return Map.of("shared_buffers", "2GB", "max_wal_size", "16GB");
    }

    @Override
    public void run(Bench bench) throws Exception {
        compare(bench, "random", Samples.of(bench), ANY_KEY, 0.7);
        compare(bench, "ordered", Samples.of(bench).withTimeOrderedIds(), EARLIER_KEY, 0.9);
    }

    private static void compare(Bench bench, String ids, SampleEvents samples, double keys, double target)
            throws Exception {
        Drain empty = Samples.drain(bench, () -> samples.likes(bench.size(Samples.LIKES)));
        Database filled = fill(bench, keys);
        Drain full = new Drain(bench, empty.feed(), () -> copy(bench, filled), Step.NONE, empty.check());
        OnceReader once = Likes.once(bench);
        bench.compare(
                        "large-ledger, " + ids,
                        Drain.UNIT,
                        empty.by("empty", once),
                        full.by("full", once),
                        full.after(LargeLedger::cacheIndex).by("full-cached", once))
                .atLeast("full", target, "empty")
                .atLeast("full-cached", target, "empty")
                .note(
                        "full starts with nothing in shared_buffers, and full-cached with the index there, as in service.")
                .note("%,d rows, with the index 70%% full, as random inserts leave it.".formatted(bench.size(ROWS)));
        Sql.drop(bench.stack(), filled);
    }

    private static void cacheIndex(Database database) {
        Sql.on(database).execute("set enable_seqscan = off; select count(key) from once.processed_event");
    }

    /** The shop's tables, with a full ledger whose rows all have origin 0. */
    public static Database withRandomKeys(Bench bench) {
        return fill(bench, ANY_KEY);
    }

    private static Database fill(Bench bench, double keys) {
        Database database = ShopTables.create(bench.stack());
        JdbcTemplate jdbc = Sql.on(database);
        String index = jdbc.queryForObject(
                "select indexrelid::regclass::text from pg_index"
                        + " where indrelid = 'once.processed_event'::regclass and indisprimary",
                String.class);
        jdbc.execute("alter index " + index + " set (fillfactor = 70)");
        jdbc.update(FILL, keys / bench.size(ROWS), bench.size(ROWS));
        jdbc.execute("alter index " + index + " reset (fillfactor)");
        jdbc.execute("vacuum (freeze, analyze) once.processed_event");
        return database;
    }

    private static Database copy(Bench bench, Database template) {
        Sql.on(bench.stack().database("postgres"))
                .execute("create database full_ledger strategy file_copy template " + Sql.name(template));
        return bench.stack().database("full_ledger");
    }
}
