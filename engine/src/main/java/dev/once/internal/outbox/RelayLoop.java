package dev.once.internal.outbox;

import dev.once.internal.database.Database;
import dev.once.internal.database.Failures;
import dev.once.internal.database.Trip;
import dev.once.internal.outbox.Lane.Claim;
import dev.once.internal.outbox.Lease.Turn;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A destination's thread. Each round is one transaction that records what was sent and claims what is next. */
final class RelayLoop implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(RelayLoop.class);
    private static final Duration RENEWAL = Duration.ofSeconds(1);
    private static final Duration STANDBY = Duration.ofMillis(500);
    private static final Duration SHORTEST_POLL = Duration.ofMillis(20);
    private static final Duration LONGEST_POLL = Duration.ofMillis(200);
    // A destination must not wait on a frozen instance's transaction for much longer than on its lease.
    private static final Duration ROUND_TIMEOUT = Duration.ofSeconds(12);

    // No wake-up comes for another instance's commit, or for a retry that falls due.
    private static final String HAS_WORK = """
            select exists (select from once.outbox where destination = ? and status = 'pending' and position >= ?)
                or exists (select from once.outbox
                           where destination = ? and status = any('{ready,retrying}') and status_at <= now())
            """;

    private record Round(@Nullable Turn turn, Claim claim) {}

    private final Route route;
    private final Lane lane;
    private final Relaying shared;
    private final Database database;
    private final BooleanSupplier restoreRuledOut;
    private final RateLimit rate;
    private boolean inDoubt = true;
    private long lastSentAt = System.nanoTime();
    private volatile boolean stopping;
    private volatile String condition = "starting";

    RelayLoop(Route route, Lane lane, Relaying shared, BooleanSupplier restoreRuledOut) {
        this.route = route;
        this.lane = lane;
        this.shared = shared;
        this.database = shared.database();
        this.restoreRuledOut = restoreRuledOut;
        this.rate = new RateLimit(route.rate());
    }

    String condition() {
        return condition;
    }

    /** Lets the attempts under way end, and starts no other. */
    void stop() {
        stopping = true;
        lane.halt(true);
        shared.wakeups().wake(route.name());
    }

    @Override
    public void run() {
        try {
            int failures = 0;
            while (!stopping || (!lane.isIdle() && failures == 0)) {
                failures = tryRound() ? 0 : failures + 1;
                if (failures > 0 && !stopping) {
                    sleep(Backoff.after(failures, Duration.ofSeconds(2)));
                }
            }
        } catch (InterruptedException e) {
            LOG.info("Destination {} stopped with attempts under way; the next relay settles them", route.name());
        } finally {
            lane.close();
            releaseLease();
        }
    }

    private boolean tryRound() throws InterruptedException {
        try {
            long began = System.nanoTime();
            boolean results = lane.collect();
            Round round = database.callOnTrip(ROUND_TIMEOUT, trip -> round(trip, results));
            Turn turn = round.turn();
            if (turn != null) {
                shared.lease().committed(turn, began);
                inDoubt = false;
            }
            lane.halt(stopping || turn == null || turn.paused());
            rate.use(round.claim().messages().size());
            lane.dispatch(round.claim().messages());
            report(turn == null ? "relayed by another instance" : turn.paused() ? "paused" : trouble());
            awaitWork(round);
            return true;
        } catch (RuntimeException | Error e) {
            inDoubt = true;
            report("waiting for the database: " + Failures.name(e));
            LOG.debug("A round of destination {} failed", route.name(), e);
            return false;
        }
    }

    private Round round(Trip first, boolean results) {
        DestinationQueue.pinPlans(first);
        if (inDoubt) {
            first.send();
            shared.queue().register();
        }
        Turn turn = shared.lease().take(first, trouble());
        if (results) {
            if (turn == null) {
                shared.queue().lock();
            }
            lane.record(turn != null && !turn.takenOver() && !turn.restored() && !inDoubt);
        }
        if (turn == null) {
            return new Round(null, Claim.NOTHING);
        }
        if (turn.restored() && !route.deduplicates()) {
            Restores.doubt(route, shared.queue());
        }
        if (turn.takenOver() || turn.restored() || inDoubt) {
            shared.floor().reset();
            lane.recover(turn.takenOver() || turn.restored());
        }
        int room = room(turn);
        return new Round(turn, room == 0 ? Claim.NOTHING : lane.claim(room));
    }

    private int room(Turn turn) {
        return stopping || turn.paused() || awaitsRestoreCheck() ? 0 : Math.min(rate.available(), lane.room());
    }

    private boolean awaitsRestoreCheck() {
        return !route.deduplicates() && !restoreRuledOut.getAsBoolean();
    }

    private @Nullable String trouble() {
        return awaitsRestoreCheck()
                ? "waiting for the consumers to reach Kafka and rule out a restored database"
                : lane.trouble();
    }

    private void awaitWork(Round round) throws InterruptedException {
        Turn turn = round.turn();
        if (!round.claim().messages().isEmpty()) {
            lastSentAt = System.nanoTime();
        }
        if (turn != null && round.claim().more() && room(turn) > 0) {
            return;
        }
        sleep(lane.linger());
        long deadline = System.nanoTime() + (turn == null || turn.paused() ? STANDBY : RENEWAL).toNanos();
        while (!lane.collect() && !(stopping && lane.isIdle()) && System.nanoTime() - deadline < 0) {
            boolean woken = shared.wakeups().await(route.name(), pollInterval());
            if (turn != null && room(turn) > 0 && (woken || round.claim().more() || hasWork())) {
                return;
            }
        }
    }

    private Duration pollInterval() {
        Duration untilToken = rate.untilNext();
        long nanos = untilToken.isZero()
                ? Math.max(SHORTEST_POLL.toNanos(), (System.nanoTime() - lastSentAt) / 20)
                : untilToken.toNanos();
        return Duration.ofNanos(Math.min(LONGEST_POLL.toNanos(), nanos));
    }

    private boolean hasWork() {
        return database.callOnTrip(
                ROUND_TIMEOUT,
                trip -> DestinationQueue.pinPlans(trip)
                        .query(
                                HAS_WORK,
                                row -> row.next() && row.getBoolean(1),
                                route.name(),
                                shared.floor().position(),
                                route.name())
                        .get());
    }

    private void report(@Nullable String problem) {
        String now = Objects.requireNonNullElse(problem, "relaying");
        if (!now.equals(condition)) {
            condition = now;
            LOG.info("Destination {} ({}): {}", route.name(), route, now);
        }
    }

    private void releaseLease() {
        try {
            if (shared.lease().isValid()) {
                database.run(shared.lease()::release);
            }
        } catch (RuntimeException e) {
            LOG.info("The lease on destination {} is left to run out: {}", route.name(), Failures.name(e));
        }
    }

    private static void sleep(Duration time) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(time.toNanos());
    }
}
