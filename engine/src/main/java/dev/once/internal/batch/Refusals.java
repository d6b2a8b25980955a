package dev.once.internal.batch;

import dev.once.NotYet;
import dev.once.Outcome;
import dev.once.internal.database.Database;
import dev.once.internal.database.Trip;
import dev.once.internal.definition.ConsumerDefinition;
import dev.once.internal.definition.OneAtATime;
import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.Partition;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Makes sure that nothing commits of a handler's call that threw {@link NotYet}. A savepoint cannot: the call may have
 * queued messages or marked the transaction. So the transaction rolls back, and runs again without that call.
 */
final class Refusals {

    /** A record, and how often the same transaction has tried it before. */
    private record Call(Partition partition, long offset, int earlierCalls) {}

    private static final class Tainted extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Tainted() {
            super(null, null, false, false);
        }
    }

    private final Database database;
    private final Map<Call, String> refused;
    private final JpaContexts jpa = JpaContexts.ofThisTransaction();
    // Once one call has refused, more may. Savepoints then let one doomed transaction find them all.
    private final boolean scouts;
    private boolean tainted;

    private Refusals(ConsumerDefinition consumer, Database database, Map<Call, String> refused) {
        this.database = database;
        this.refused = refused;
        this.scouts = !refused.isEmpty() && consumer.handler() instanceof OneAtATime;
    }

    /** Runs work in a transaction, and again for as long as a refusal taints it. Each run knows more refusals. */
    static <T> T transact(
            ConsumerDefinition consumer, Database database, Duration timeout, BiFunction<Trip, Refusals, T> work) {
        Map<Call, String> refused = new HashMap<>();
        while (true) {
            try {
                return database.callOnTrip(
                        timeout, trip -> work.apply(trip, new Refusals(consumer, database, refused)));
            } catch (Tainted tainted) {
                // It has rolled back.
            }
        }
    }

    /** Runs the part of the transaction that makes calls, and ends the transaction if one of them refused. */
    void watch(Runnable calls) {
        try {
            calls.run();
        } catch (RuntimeException e) {
            // What follows a refused call may have tripped over what it left. If not, it fails again.
            throw tainted && !(e instanceof Cut) ? new Tainted() : e;
        }
        if (tainted) {
            throw new Tainted();
        }
    }

    Outcome call(KafkaRecord record, int earlierCalls, Supplier<Outcome> handler) {
        Call call = new Call(record.partition(), record.offset(), earlierCalls);
        String why = refused.isEmpty() ? null : refused.get(call);
        if (why != null) {
            return new Outcome.Waiting(why);
        }
        try {
            whenScouting("savepoint once_call");
            Outcome outcome = handler.get();
            jpa.flush().run();
            whenScouting("release once_call");
            return outcome;
        } catch (NotYet notYet) {
            tainted = true;
            refused.put(call, String.valueOf(notYet.getMessage()));
            if (!scouts) {
                throw notYet;
            }
            whenScouting("rollback to once_call; release once_call");
            return new Outcome.Waiting(String.valueOf(notYet.getMessage()));
        } finally {
            jpa.clear().run();
        }
    }

    private void whenScouting(String sql) {
        if (scouts) {
            database.jdbc().execute(sql);
        }
    }
}
