package dev.once.internal.repair;

import dev.once.internal.definition.ConsumerDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.jdbc.core.JdbcTemplate;

/** Empty twins of a projection's tables, in a schema of their own. Each method runs in its caller's transaction. */
final class ShadowTables {
    private static final int SAMPLES = 10;

    private static final String DESCRIBE = """
            select c.oid::regclass::text, quote_ident(c.relname), quote_ident(n.nspname) || '.' || quote_ident(c.relname),
                   (select string_agg(quote_ident(attname), ', ' order by attnum) from pg_attribute
                    where attrelid = c.oid and attnum > 0 and not attisdropped and attgenerated = '')
            from pg_class c join pg_namespace n on n.oid = c.relnamespace
            where c.oid = to_regclass(?) and exists (select from pg_index where indrelid = c.oid and indisprimary)
            """;

    private static final String EARLIER_SCHEMAS = "select nspname from pg_namespace where starts_with(nspname, ?)";

    private static final String REDIRECT =
            "select set_config('search_path', ? || ', ' || current_setting('search_path'), true)";

    private static final String WRITTEN_ELSEWHERE = """
            select c.relnamespace::regnamespace || '.' || c.relname
            from pg_locks l join pg_class c on c.oid = l.relation
            where l.pid = pg_backend_pid() and l.mode not in ('AccessShareLock', 'RowShareLock')
              and c.relkind in ('r', 'p') and c.relpersistence <> 't' and c.relnamespace <> ?::regnamespace
            """;

    // Rows are compared as text, which every type has; not every type has an equality.
    private static final String DIFFERENCE = """
            select count(rebuilt), count(*) filter (where live is null), count(*) filter (where rebuilt is null)
            from (select t::text from %1$s t) r(rebuilt) full join %2$s on rebuilt = live
            """;
    private static final String ONLY_REBUILT =
            "select left(t::text, 300) from %1$s t where not exists (select from %2$s where live = t::text) limit "
                    + SAMPLES;
    private static final String ONLY_LIVE =
            "select left(live, 300) from %2$s where not exists (select from %1$s t where live = t::text) limit "
                    + SAMPLES;

    private static final String DELETE_WRONG =
            "delete from %1$s l where not exists (select from %2$s s where s::text = l::text)";
    private static final String INSERT_MISSING = """
            insert into %1$s (%3$s) overriding system value
            select %3$s from %2$s s where not exists (select from %1$s l where s::text = l::text)
            """;

    private record Table(String name, String live, String shadow, String snapshot, String columns) {}

    private final JdbcTemplate jdbc;
    private final ConsumerDefinition consumer;
    private final String prefix;
    private final String schema;
    private final List<Table> tables = new ArrayList<>();

    ShadowTables(JdbcTemplate jdbc, ConsumerDefinition consumer) {
        this.jdbc = jdbc;
        this.consumer = consumer;
        this.prefix = "once_rebuild_%08x_".formatted(consumer.name().hashCode());
        this.schema = prefix + Integer.toHexString(ThreadLocalRandom.current().nextInt());
    }

    /** Also clears away what a rebuild that was killed has left. */
    void create() {
        jdbc.query(EARLIER_SCHEMAS, (row, n) -> row.getString(1), prefix).forEach(this::drop);
        jdbc.execute("create schema " + schema);
        for (String name : consumer.projectedTables()) {
            String snapshot = schema + ".once_snapshot_" + tables.size();
            Table table = jdbc
                    .query(
                            DESCRIBE,
                            (row, n) -> new Table(
                                    row.getString(1),
                                    row.getString(3),
                                    schema + "." + row.getString(2),
                                    snapshot,
                                    row.getString(4)),
                            name)
                    .stream()
                    .findFirst()
                    .orElseThrow(() -> new RebuildRefused("There is no table " + name + " with a primary key."));
            jdbc.execute("create table %s (like %s including all)".formatted(table.shadow(), table.live()));
            jdbc.execute("create table %s (live text)".formatted(snapshot));
            tables.add(table);
        }
    }

    /** A {@code with} clause that copies the live tables as its statement sees them. */
    String snapshotClause() {
        List<String> copies = new ArrayList<>();
        tables.forEach(table -> copies.add("copy_%d as (insert into %s select t::text from %s t)"
                .formatted(copies.size(), table.snapshot(), table.live())));
        return "with " + String.join(", ", copies) + " ";
    }

    /** Runs a handler with its table names leading here, and fails if it has written anywhere else. */
    void redirect(Runnable handling) {
        jdbc.query(REDIRECT, row -> {}, schema);
        handling.run();
        List<String> others = jdbc.query(WRITTEN_ELSEWHERE, (row, n) -> row.getString(1), schema);
        if (!others.isEmpty()) {
            throw new RebuildRefused(
                    "The handler writes to %s. A projection writes only the tables that it declares, and names them without a schema."
                            .formatted(others));
        }
    }

    List<Rebuilder.Difference> differences() {
        allowScans();
        return tables.stream().map(this::difference).toList();
    }

    /** Changes only the rows that differ, in place: readers never wait, and views and grants stay. */
    void copyToLive() {
        allowScans();
        for (int i = tables.size() - 1; i >= 0; i--) {
            jdbc.update(
                    DELETE_WRONG.formatted(tables.get(i).live(), tables.get(i).shadow()));
        }
        tables.forEach(table -> jdbc.update(INSERT_MISSING.formatted(table.live(), table.shadow(), table.columns())));
    }

    void allowScans() {
        jdbc.execute("set local enable_seqscan = on; set local enable_nestloop = off");
    }

    void drop() {
        drop(schema);
    }

    private void drop(String name) {
        jdbc.execute("drop schema if exists " + name + " cascade");
    }

    private Rebuilder.Difference difference(Table table) {
        long[] counts = Objects.requireNonNull(
                jdbc.queryForObject(DIFFERENCE.formatted(table.shadow(), table.snapshot()), (row, n) ->
                        new long[] {row.getLong(1), row.getLong(2), row.getLong(3)}));
        return new Rebuilder.Difference(
                table.name(),
                table.columns(),
                counts[0],
                counts[1],
                counts[2],
                counts[1] == 0 ? List.of() : samples(ONLY_REBUILT, table),
                counts[2] == 0 ? List.of() : samples(ONLY_LIVE, table));
    }

    private List<String> samples(String query, Table table) {
        return jdbc.query(query.formatted(table.shadow(), table.snapshot()), (row, n) -> row.getString(1));
    }
}
