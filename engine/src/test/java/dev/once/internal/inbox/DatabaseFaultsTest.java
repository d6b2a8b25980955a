package dev.once.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.once.internal.position.Trouble;
import dev.once.stack.Database;
import dev.once.stack.FaultProxy;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

class DatabaseFaultsTest extends Scene {

    @Scenario
    void aLostReplyToCommitIsSettledByTheLedger() {
        assertSurvives(FaultProxy.Trap.CUT_AT_COMMIT);
    }

    @Scenario
    void aReplyToCommitThatNeverComesEndsInATimeout() {
        assertSurvives(FaultProxy.Trap.STALL_AT_COMMIT);
    }

    @Scenario
    void aSessionThatHangsInMidCopyIsMadeToLetGoOfItsLocks() {
        assertSurvives(FaultProxy.Trap.STALL_IN_COPY);
    }

    @Scenario
    void aConnectionThatBreaksJustBeforeCommitOrBehindAHandlersBackParksNothing() {
        AtomicInteger calls = new AtomicInteger();
        send("k", credit("e0", 1));
        Instance instance = start((consumer, jdbc) -> consumer.on("credit", Credit.class, event -> {
            book(event, jdbc);
            int backend = jdbc.queryForObject("select pg_backend_pid()", Integer.class);
            Runnable cut = () -> sql.queryForList("select pg_terminate_backend(?, 10000)", backend);
            if (calls.incrementAndGet() == 1) {
                TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void beforeCommit(boolean readOnly) {
                        cut.run();
                    }
                });
            } else if (calls.get() == 2) {
                cut.run();
                assertThatThrownBy(() -> jdbc.execute("select 1")).isInstanceOf(DataAccessException.class);
                throw new IllegalStateException("an error that hides its cause");
            }
        }));

        assertAllApplied(instance, 1);
        assertThat(calls).hasValue(3);
    }

    @Scenario
    void socketsThatAllHangAreReplaced() {
        set("timeout", "2s");
        topic(1);
        FaultProxy proxy = proxy();
        Instance instance = start().awaitHealthy();
        assertThat(proxy.stall()).isPositive();
        sendCredits(ids("e", 10), 2);

        assertAllApplied(instance, 10);
    }

    @Scenario
    void aReadOnlyDatabaseIsWaitedOut() {
        topic(1);
        Instance instance = start().awaitHealthy();
        server().execute("alter database " + databaseName() + " set default_transaction_read_only = on");
        endSessions();
        sendCredits(ids("e", 10), 2);
        patiently().until(() -> instance.consumer().troubles().toString().contains("25006"));
        assertThat(instance.isHealthy()).isFalse();

        server().execute("alter database " + databaseName() + " reset default_transaction_read_only");
        assertAllApplied(instance, 10);
    }

    @Scenario
    void aDatabaseWithNoConnectionsLeftIsWaitedOut() {
        server().execute("create role %s login password 'scene'".formatted(name));
        sql.execute("grant all on database %s to %s; grant all on effect to %2$s".formatted(databaseName(), name));
        route = new Database(database.url(), name, "scene");
        topic(1);
        Instance instance = start().awaitHealthy();
        server().execute("alter role " + name + " connection limit 0");
        endSessions();
        sendCredits(ids("e", 10), 2);
        patiently().until(() -> instance.consumer().troubles().toString().contains("53300"));

        server().execute("alter role " + name + " connection limit -1");
        assertAllApplied(instance, 10);
    }

    @Scenario
    void aFailureOfTheLibrarysOwnTablesParksNothing() {
        topic(1);
        Instance instance = start().awaitHealthy();
        sql.execute("alter table once.processed_event add constraint refuses check (false)");
        sendCredits(ids("e", 10), 2);
        assertThat(instance.awaitTrouble(Trouble.Kind.RETRYING).message()).contains("23514");

        sql.execute("alter table once.processed_event drop constraint refuses");
        assertAllApplied(instance, 10);
    }

    @Scenario
    void aFailureIsJudgedByItsSqlStateAndNotByItsText() {
        send("1", credit("sounds-passing", 1));
        send("2", credit("too-large-for-an-index", 1));
        start(booking((event, jdbc) ->
                jdbc.execute("do $$ begin raise 'connection refused: deadlock detected' using errcode = '%s'; end $$"
                        .formatted(event.key().equals("1") ? "P0001" : "54000"))));
        drain();

        assertThat(parked()).containsExactly("sounds-passing:failed", "too-large-for-an-index:failed");
    }

    private void assertSurvives(FaultProxy.Trap trap) {
        set("timeout", "2s");
        topic(1);
        FaultProxy proxy = proxy();
        Instance instance = start().awaitHealthy();
        proxy.set(trap);
        sendCredits(ids("e", 10), 2);

        assertAllApplied(instance, 10);
        assertThat(proxy.trapsFired()).isOne();
    }

    private void assertAllApplied(Instance instance, int count) {
        drain();
        assertThat(effects()).isEqualTo(ids("e", count));
        assertThat(parked()).isEmpty();
        instance.awaitHealthy();
    }

    private void endSessions() {
        server().queryForList(
                        "select pg_terminate_backend(pid) from pg_stat_activity where datname = ?", databaseName());
    }
}
