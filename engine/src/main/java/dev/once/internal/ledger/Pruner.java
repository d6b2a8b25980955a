package dev.once.internal.ledger;

import dev.once.internal.database.Database;
import dev.once.internal.position.ConsumerLock;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BooleanSupplier;

/**
 * Forgets a consumer's applied events once they are older than its retention. It walks the table by pages, since an index
 * on time would slow every claim and add a fifth to the ledger's size.
 */
public final class Pruner {
    private static final int PAGES_A_STEP = 128;

    private static final String ADVANCE_HORIZON = """
            insert into once.consumer as c (horizon, name) values (now() - ? * interval '1 millisecond', ?)
            on conflict (name) do update set horizon = greatest(c.horizon, excluded.horizon)
            """;

    private static final String PAGES = """
            select pg_relation_size('once.processed_event') / current_setting('block_size')::bigint
            """;

    // Parked and discarded events keep their rows, and so do imported ids, whose event time is unknown. Locked rows
    // wait for the next sweep, so a step never waits.
    private static final String PRUNE = """
            delete from once.processed_event where ctid = any(array(
                select ctid from once.processed_event e
                where ctid >= ?::tid and ctid < ?::tid
                  and greatest(processed_at, future_time) < (select horizon from once.consumer where name = ?)
                  and origin in (select id from once.origin where consumer = ? and topic is not null)
                  and not exists (select from once.parked_event p where p.ledger_key = e.key and p.claimed offset 0)
                  and not exists (select from once.closed_record c where c.ledger_key = e.key and c.claimed offset 0)
                for update of e skip locked))
            """;

    private final Database database;
    private final ConsumerLock lock;
    private final String consumer;
    private final Duration retention;

    public Pruner(Database database, ConsumerLock lock, String consumer, Duration retention) {
        this.database = database;
        this.lock = lock;
        this.consumer = consumer;
        this.retention = retention;
    }

    /** A tenth of the retention, between a second and an hour. */
    public Duration interval() {
        return Duration.ofMillis(Math.max(1_000, Math.min(3_600_000, retention.toMillis() / 10)));
    }

    public void sweep(BooleanSupplier running) {
        long pages = database.call(() -> {
            // Batches that have read the old horizon end first, or one could miss both the row and the horizon.
            lock.alone();
            database.jdbc().update(ADVANCE_HORIZON, retention.toMillis(), consumer);
            return Objects.requireNonNull(database.jdbc().queryForObject(PAGES, Long.class));
        });
        for (long page = 0; page < pages && running.getAsBoolean(); page += PAGES_A_STEP) {
            String from = "(" + page + ",0)";
            String to = "(" + (page + PAGES_A_STEP) + ",0)";
            database.run(() -> database.jdbc().update(PRUNE, from, to, consumer, consumer));
        }
    }
}
