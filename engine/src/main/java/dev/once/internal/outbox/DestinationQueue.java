package dev.once.internal.outbox;

import dev.once.internal.database.SqlArrays;
import dev.once.internal.database.Trip;
import java.util.Collection;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcOperations;

/**
 * What the relay and operators both do to a destination's messages, in the caller's transaction.
 *
 * <p>A key's order rests on one rule. Apart from pending ones, a key's first open message is never held, and those behind
 * it are. Whoever holds or ends a message calls {@link #promote} under the destination's lock, which restores that.
 */
final class DestinationQueue {
    /** The predicate of the index {@code outbox_by_key}. */
    static final String SET_ASIDE = "status in ('held', 'ready', 'sending', 'retrying', 'failed', 'unknown')";

    // A queue's statistics are nearly always wrong, so each statement is written to have one possible plan. That is
    // also
    // why a guard says status::text: it keeps the planner from reading a whole partial index that it believes empty.
    private static final String PIN_PLANS = """
            select set_config('enable_bitmapscan', 'off', true), set_config('enable_hashjoin', 'off', true),
                   set_config('enable_mergejoin', 'off', true), set_config('max_parallel_workers_per_gather', '0', true),
                   set_config('enable_sort', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)
            """;
    private static final String REGISTER = "insert into once.destination (name) values (?) on conflict do nothing";
    private static final String LOCK = "select 1 from once.destination where name = ? for update";
    private static final String PAUSE = """
            update once.destination set paused_at = now(), paused_reason = ? where name = ? and paused_at is null
            """;
    private static final String RESUME = """
            update once.destination set paused_at = null, paused_reason = null where name = ? and paused_at is not null
            """;
    private static final String HOLD = """
            update once.outbox set status = 'held', status_at = statement_timestamp()
            where id = any(?) and status::text = 'pending'
            """;
    private static final String PROMOTE = """
            update once.outbox set status = 'ready', status_at = statement_timestamp()
            where id = any(array(
                select head.id from unnest(?::bigint[]) keys (hash), lateral (
                    select id, status from once.outbox
                    where key_hash = keys.hash and destination = ? and %s order by position limit 1) head
                where head.status = 'held'))
            """.formatted(SET_ASIDE);
    private static final String DOUBT = """
            update once.outbox set status = 'unknown', status_at = statement_timestamp(), error = ?
            where id = any(array(
                select id from once.outbox where destination = ? and status = 'pending' and bundle_size is null
                union all
                select id from once.outbox
                where destination = ? and status = any('{held,ready,sending,retrying}') and status_at is not null
                limit 50000))
            """;

    static final String RESTORED = "The database was restored, so it may have been sent before";

    private final JdbcOperations jdbc;
    private final String name;
    private final Bundles bundles;

    DestinationQueue(JdbcOperations jdbc, String name) {
        this.jdbc = jdbc;
        this.name = name;
        this.bundles = new Bundles(jdbc, name);
    }

    Bundles bundles() {
        return bundles;
    }

    /** Holds until the transaction ends. */
    static void pinPlans(JdbcOperations jdbc) {
        pinPlans(new Trip(jdbc)).send();
    }

    static Trip pinPlans(Trip trip) {
        trip.add(PIN_PLANS);
        return trip;
    }

    void register() {
        jdbc.update(REGISTER, name);
    }

    void lock() {
        if (jdbc.queryForList(LOCK, Integer.class, name).isEmpty()) {
            register();
            lock();
        }
    }

    boolean pause(String reason) {
        return jdbc.update(PAUSE, reason, name) > 0;
    }

    boolean resume() {
        return jdbc.update(RESUME, name) > 0;
    }

    void hold(Collection<UUID> ids) {
        if (!ids.isEmpty()) {
            jdbc.update(HOLD, SqlArrays.uuids(ids));
        }
    }

    /** Gives the turn to the next message of each key that has none under way. It sends the trip. */
    void promote(Trip trip, Collection<? extends @Nullable Long> keyHashes) {
        long[] keys = keyHashes.stream()
                .filter(Objects::nonNull)
                .mapToLong(Long::longValue)
                .distinct()
                .toArray();
        if (keys.length > 0) {
            trip.add(PROMOTE, keys, name);
        }
        trip.send();
    }

    /** Makes everything that would still be sent {@code unknown}. In steps, so that none meets the statement timeout. */
    long doubtAll() {
        bundles.unpackAll();
        long total = 0;
        int step;
        do {
            step = jdbc.update(DOUBT, RESTORED, name, name);
            total += step;
        } while (step > 0);
        return total;
    }
}
