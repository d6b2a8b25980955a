package dev.once.internal.outbox;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.springframework.jdbc.core.JdbcOperations;

/**
 * A position below which a destination has no pending row and will get none. Scans start there, so that they do not walk
 * over the dead index entries of all that was sent since the last vacuum.
 *
 * <p>Positions commit out of order, so having seen one proves nothing of those below. But a writer locks the table before
 * it draws a position. Once every transaction that held that lock when a position was seen has ended, nothing lower can
 * appear.
 */
final class Floor {
    private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    // Finds rows that came by another way: by hand, or from a prepared transaction.
    private static final long RESCAN_NANOS = TimeUnit.MINUTES.toNanos(1);

    private static final String HIGHEST = """
            select position from once.outbox
            where destination = ? and status = 'pending' and position >= ? order by position desc limit 1
            """;
    private static final String WRITERS = """
            select virtualtransaction from pg_locks
            where relation = 'once.outbox'::regclass and mode = 'RowExclusiveLock' and pid <> pg_backend_pid()
              and database = (select oid from pg_database where datname = current_database())
            """;

    private final JdbcOperations jdbc;
    private final String destination;
    private long floor;
    private long settledBelow;
    private long seenBelow;
    private List<String> writersWhenSeen = List.of();
    private long checkedAt = System.nanoTime() - CHECK_NANOS;
    private long resetAt = System.nanoTime();

    Floor(JdbcOperations jdbc, String destination) {
        this.jdbc = jdbc;
        this.destination = destination;
    }

    long position() {
        return floor;
    }

    /** Where the scan that follows may start. */
    long beforeScan() {
        long now = System.nanoTime();
        if (now - resetAt > RESCAN_NANOS) {
            reset();
        }
        if (now - checkedAt >= CHECK_NANOS) {
            checkedAt = now;
            settle();
        }
        return floor;
    }

    /** No row that the last scan could see below this position is pending any more. */
    void clearedBelow(long position) {
        floor = Math.max(floor, Math.min(position, settledBelow));
    }

    void reset() {
        floor = 0;
        settledBelow = 0;
        seenBelow = 0;
        writersWhenSeen = List.of();
        resetAt = System.nanoTime();
    }

    private void settle() {
        List<Long> highest = jdbc.queryForList(HIGHEST, Long.class, destination, floor);
        if (highest.isEmpty() && seenBelow == settledBelow) {
            return;
        }
        List<String> writers = jdbc.queryForList(WRITERS, String.class);
        if (Collections.disjoint(writers, writersWhenSeen)) {
            settledBelow = seenBelow;
            seenBelow = highest.isEmpty() ? seenBelow : Math.max(seenBelow, highest.get(0) + 1);
            writersWhenSeen = writers;
        }
        if (writers.isEmpty()) {
            settledBelow = seenBelow;
        }
    }
}
