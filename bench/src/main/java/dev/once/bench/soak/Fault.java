package dev.once.bench.soak;

import dev.once.bench.Sql;
import dev.once.stack.FaultProxy;
import dev.once.stack.JavaProcess;
import java.time.Duration;
import java.util.Random;

/** What the soak run does to the system. */
enum Fault {
    KILL("kill a consumer"),
    FREEZE("freeze a consumer"),
    CRASH_POSTGRES("crash PostgreSQL"),
    RESTART_BROKER("restart the broker"),
    CUT("cut the database connections"),
    STALL("stall the database connections"),
    LOSE_COMMIT_REPLY("cut a connection between COMMIT and its reply"),
    RESET_BACKWARDS("reset a group's offsets backwards"),
    RESET_FORWARDS("reset a group's offsets forwards");

    private static final int KILLED = 137;
    private static final String STARTED_AT = "select (extract(epoch from pg_postmaster_start_time()) * 1e3)::bigint";

    final String description;

    Fault(String description) {
        this.description = description;
    }

    /** Causes the fault and ends it. Returns whether it was seen to happen. A fault lasts up to about the pace. */
    boolean fire(Rig rig, Random random, double paceSeconds) throws Exception {
        int instance = random.nextInt(rig.consumers.size());
        Duration lasting = Duration.ofMillis(500 + (long) (random.nextDouble() * paceSeconds * 1_200));
        // Drawn whatever the fault, so that the seed alone decides the schedule.
        Random own = new Random(random.nextLong());
        return switch (this) {
            case KILL -> kill(rig, instance);
            case FREEZE -> freeze(rig.consumers.get(instance), lasting);
            case CRASH_POSTGRES -> crashPostgres(rig, lasting.dividedBy(3));
            case RESTART_BROKER -> restartBroker(rig);
            case CUT -> rig.proxy.cut() > 0;
            case STALL -> stall(rig, lasting, paceSeconds >= 5 && own.nextInt(5) == 0);
            case LOSE_COMMIT_REPLY -> loseCommitReply(rig);
            case RESET_BACKWARDS -> OffsetReset.by(rig, own, -1 - own.nextInt(20_000));
            case RESET_FORWARDS -> OffsetReset.by(rig, own, 1 + own.nextInt(1_000));
        };
    }

    private static boolean kill(Rig rig, int instance) {
        int exit = rig.consumers.get(instance).kill();
        rig.relaunch(instance);
        return exit == KILLED;
    }

    private static boolean freeze(JavaProcess consumer, Duration lasting) throws InterruptedException {
        consumer.freeze();
        Thread.sleep(lasting.toMillis());
        consumer.thaw();
        return consumer.isAlive();
    }

    private static boolean crashPostgres(Rig rig, Duration lasting) throws InterruptedException {
        long before = Sql.number(rig.database, STARTED_AT);
        rig.stack.crashPostgres();
        Thread.sleep(lasting.toMillis());
        rig.stack.startPostgres();
        return Sql.number(rig.database, STARTED_AT) > before;
    }

    private static boolean restartBroker(Rig rig) {
        rig.stack.stopKafka();
        boolean wasDown = !rig.stack.isRunning();
        rig.stack.startKafka();
        return wasDown;
    }

    /** Mostly ends in a cut. In a long run, some stalls last until the consumers' own timeouts get them going again. */
    private static boolean stall(Rig rig, Duration lasting, boolean unaided) throws InterruptedException {
        int stalled = rig.proxy.stall();
        Thread.sleep(lasting.toMillis());
        if (unaided) {
            rig.awaitCommitted(rig.committed() + 1);
        }
        rig.proxy.cut();
        return stalled > 0;
    }

    private static boolean loseCommitReply(Rig rig) throws InterruptedException {
        for (int i = 0; i < 5; i++) {
            long before = rig.proxy.trapsFired();
            rig.proxy.set(FaultProxy.Trap.CUT_AT_COMMIT);
            rig.await("a batch to commit", rig.proxy::trapsFired, lost -> lost > before);
        }
        return true;
    }
}
