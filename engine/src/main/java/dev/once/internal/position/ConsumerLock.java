package dev.once.internal.position;

import dev.once.internal.database.Trip;
import java.time.Duration;
import org.springframework.jdbc.core.JdbcTemplate;

/** A lock on a whole consumer, across instances, until the transaction ends. Each of its batches holds it. */
public final class ConsumerLock {
    // The letters "once", to stay clear of the application's advisory locks.
    private static final int SPACE = 0x6f6e6365;

    private static final String SHARED = "select pg_advisory_xact_lock_shared(?, ?)";
    private static final String ALONE = "select pg_advisory_xact_lock(?, ?)";

    // No timeout fires while PostgreSQL waits for the rest of a COPY, or for its client to read.
    private static final String EVICT_FROZEN = """
            select count(pg_terminate_backend(pid))
            from pg_stat_activity
            where wait_event_type = 'Client' and datname = current_database()
              and state_change < clock_timestamp() - ? * interval '1 millisecond'
              and pid in (select pid from pg_locks
                          where locktype = 'advisory' and granted and classid = ? and objid = ? and objsubid = 2)
            """;

    private final JdbcTemplate jdbc;
    private final int id;

    public ConsumerLock(JdbcTemplate jdbc, String consumer) {
        this.jdbc = jdbc;
        this.id = consumer.hashCode() & Integer.MAX_VALUE;
    }

    public void shared(Trip trip) {
        trip.add(SHARED, SPACE, id);
    }

    /** Waits for the consumer's batches to end, and keeps new ones out. */
    public void alone(Trip trip) {
        trip.add(ALONE, SPACE, id);
    }

    public void alone() {
        Trip trip = new Trip(jdbc);
        alone(trip);
        trip.send();
    }

    /** Ends the sessions that hold this lock and have not heard from their instance for so long. */
    public void evictFrozen(Duration silence) {
        jdbc.query(EVICT_FROZEN, row -> {}, silence.toMillis(), SPACE, id);
    }
}
