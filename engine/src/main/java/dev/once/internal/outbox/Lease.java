package dev.once.internal.outbox;

import dev.once.internal.database.Trip;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcOperations;

/**
 * One instance at a time relays a destination, which makes its rate and concurrency hold for the whole service. The lease
 * only shares out the work: what is sent when is decided by the rows, under the destination's lock.
 */
final class Lease {
    static final Duration LENGTH = Duration.ofSeconds(5);

    private static final String TAKE = """
            update once.destination
            set relay = ?, lease_until = clock_timestamp() + ? * interval '1 ms', trouble = ?,
                round = greatest(before.round, ?) + 1
            from (select name, relay, round from once.destination
                  where name = ? and (relay = ? or lease_until < clock_timestamp()) for update) before
            where destination.name = before.name
            returning before.relay is distinct from destination.relay, destination.round, paused_at is not null,
                      before.round
            """;
    private static final String ROUND = "select round from once.destination where name = ?";
    private static final String RELEASE =
            "update once.destination set lease_until = '-infinity', trouble = null where name = ? and relay = ?";

    /**
     * The right to one round, with the destination locked.
     *
     * @param takenOver whether another relay had the last round
     * @param restored whether the database has lost a round that this relay committed or saw
     */
    record Turn(long round, boolean takenOver, boolean restored, boolean paused) {}

    private final UUID relay = UUID.randomUUID();
    private final JdbcOperations jdbc;
    private final String destination;
    private long lastRound;
    private volatile long validUntil = System.nanoTime();

    Lease(JdbcOperations jdbc, String destination) {
        this.jdbc = jdbc;
        this.destination = destination;
    }

    /** Null while another instance has the lease. */
    @Nullable
    Turn take(Trip trip, @Nullable String trouble) {
        List<Turn> turns = trip.list(
                        TAKE,
                        (row, i) -> new Turn(
                                row.getLong(2), row.getBoolean(1), row.getLong(4) < lastRound, row.getBoolean(3)),
                        relay,
                        LENGTH.toMillis(),
                        trouble,
                        lastRound,
                        destination,
                        relay)
                .get();
        if (turns.isEmpty()) {
            // A standby may be the first to take the lease after a restore.
            jdbc.queryForList(ROUND, Long.class, destination).forEach(round -> lastRound = Math.max(lastRound, round));
            return null;
        }
        return turns.get(0);
    }

    void committed(Turn turn, long beganAtNanos) {
        lastRound = turn.round();
        validUntil = beganAtNanos + LENGTH.toNanos();
    }

    /** False after a freeze, when another instance may have taken over. */
    boolean isValid() {
        return System.nanoTime() - validUntil < 0;
    }

    void release() {
        jdbc.update(RELEASE, destination, relay);
    }
}
