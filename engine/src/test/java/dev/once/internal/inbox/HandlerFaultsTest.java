package dev.once.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.once.internal.batch.Tally;
import dev.once.internal.position.Trouble;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.MemberDescription;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class HandlerFaultsTest extends Scene {

    @Scenario
    void oneEventThatThrowsHoldsItsKeyAndNoOther() {
        assertOnlyEvent1234Fails(booking((event, jdbc) -> {
            if (event.id().equals("e1234")) {
                throw new IOException("no");
            }
        }));
        assertThat(errorOf("e1234")).contains("IOException: no");
    }

    @Scenario
    void oneEventThatBreaksAConstraintInABatchStatementIsFound() {
        sql.execute("alter table effect add constraint not_this_one check (id <> 'e1234')");
        assertOnlyEvent1234Fails(SceneApplication::bookingInBatches);
        assertThat(errorOf("e1234")).contains("not_this_one");
    }

    @Scenario
    void oneEventThatBreaksADeferredConstraintAtCommitIsFound() {
        sql.execute("create table known (id text primary key)");
        sql.execute("insert into known select 'e' || i from generate_series(0, 4999) i where i <> 1234");
        sql.execute("alter table effect add foreign key (id) references known deferrable initially deferred");
        assertOnlyEvent1234Fails(SceneApplication::bookingInBatches);
    }

    @Scenario
    void aSwallowedSqlErrorIsThatEventsFailure() {
        List.of("a", "swallows", "b", "swallows-last").forEach(id -> send(id, credit(id, 1)));
        Instance instance = start((consumer, jdbc) -> consumer.on("credit", Credit.class, event -> {
            book(event, jdbc);
            try {
                jdbc.execute(event.id().startsWith("swallows") ? "select 1 / 0" : "select 1");
            } catch (DataAccessException expected) {
                // The fault under test.
            }
        }));
        drain();

        assertThat(effects()).containsExactly("a", "b");
        assertThat(parked()).containsExactly("swallows:failed", "swallows-last:failed");
        assertThat(errorOf("swallows")).contains("division by zero");
        assertThat(instance.tally()).isEqualTo(new Tally(2, 0, 0, 2));
    }

    @Scenario
    void aTransactionMarkedForRollbackIsThatEventsFailure() {
        List.of("a", "marks", "b").forEach(id -> send(id, credit(id, 1)));
        Instance instance = start(booking((event, jdbc) -> {
            if (event.id().equals("marks")) {
                new TransactionTemplate(new JdbcTransactionManager(jdbc.getDataSource()))
                        .executeWithoutResult(status -> status.setRollbackOnly());
            }
        }));
        drain();

        assertThat(effects()).containsExactly("a", "b");
        assertThat(parked()).containsExactly("marks:failed");
        assertThat(instance.tally().applied()).isEqualTo(2);
    }

    @Scenario
    void aBadReleaseStopsAtItsLimitAndOneRedriveMendsIt() {
        sendCredits(ids("e", 3_000), 1_500);
        Instance bad = start(booking((event, jdbc) -> {
            throw new IllegalStateException("a bad release");
        }));
        assertThat(bad.awaitTrouble(Trouble.Kind.STOPPED).message()).contains("1,000 events in a row", "once resume");
        assertThat(bad.isHealthy()).isFalse();
        assertThat(parked()).hasSize(1_000);
        bad.close();

        Instance good = start();
        drain();
        assertThat(good.redriveAll()).isEqualTo(new Tally(2_000, 0, 0, 0));
        awaitEffects(ids("e", 3_000));
        assertKeysKeptTheirOrder();
    }

    @Scenario
    void aFullParkingLotStopsTheConsumerUntilItIsResumed() {
        set("max-parked", 3);
        Instance instance = start();
        ids("bad", 3).forEach(id -> send(id, "not JSON"));
        assertThat(instance.awaitTrouble(Trouble.Kind.STOPPED).message()).contains("3 records");
        send("k", credit("a", 1));
        patiently().until(() -> instance.lag() == 1);
        assertThat(effects()).isEmpty();

        instance.consumer().setPaused(false);
        awaitEffects(List.of("a"));
    }

    @Scenario
    void aSlowHandlerGetsSmallBatchesAndKeepsItsPartition() {
        set("timeout", "3s");
        properties.put("spring.kafka.consumer.properties.max.poll.interval.ms", 2_000);
        topic(1);
        Instance instance = start(booking((event, jdbc) -> Thread.sleep(100))).awaitHealthy();
        List<String> members = members();
        sendCredits(ids("e", 40), 5);
        drain();

        awaitEffects(ids("e", 40));
        assertThat(number("select count(distinct processed_at) from once.processed_event"))
                .isGreaterThan(4);
        assertThat(instance.tally().duplicate()).isZero();
        assertThat(members()).hasSize(1).isEqualTo(members);
    }

    @Scenario
    void anEventThatWaitsOnALockIsShownAsStuckAndCanBeParked() throws Exception {
        set("timeout", "2s");
        properties.put("spring.kafka.consumer.properties.max.poll.interval.ms", 2_000);
        topic(2);
        try (Connection blocker = database.connect();
                Statement lock = blocker.createStatement()) {
            lock.execute("select pg_advisory_lock(7)");
            Instance instance = start(booking((event, jdbc) ->
                    jdbc.execute(event.id().equals("stuck") ? "select pg_advisory_xact_lock(7)" : "select 1")));
            instance.awaitHealthy();
            List<String> members = members();
            send(List.of(
                    record(0, "1", credit("before", 1)),
                    record(0, "2", credit("stuck", 1)),
                    record(0, "3", credit("after", 1))));
            assertThat(instance.awaitTrouble(Trouble.Kind.STUCK).message())
                    .contains(name + "-0 is stuck on offset 1", "55P03");
            send(List.of(record(1, "4", credit("other-partition", 1))));
            awaitEffects(List.of("before", "other-partition"));
            assertThat(parked()).isEmpty();

            assertThat(instance.consumer().skip(true)).hasSize(1);
            drain();
            instance.awaitHealthy();
            assertThat(members()).hasSize(1).isEqualTo(members);
        }
        assertThat(effects()).containsExactly("before", "other-partition", "after");
        assertThat(parked()).containsExactly("stuck:failed");
    }

    @Scenario
    void anExceptionThatTheConsumerNamesIsRetriedAndNeverParked() {
        AtomicInteger calls = new AtomicInteger();
        send("k", credit("a", 1));
        start((consumer, jdbc) -> consumer.retryOn(IOException.class).on("credit", Credit.class, event -> {
            book(event, jdbc);
            if (calls.incrementAndGet() < 4) {
                throw new IOException();
            }
        }));
        drain();

        assertThat(effects()).containsExactly("a");
        assertThat(calls).hasValue(4);
    }

    @Scenario
    void handlersThatDeadlockAreRetriedAndThenTakeTurns() {
        sql.execute("create table counter (id int primary key, n int); insert into counter values (0, 0), (1, 0)");
        topic(2);
        set("batch-size", 2);
        CountDownLatch bothHoldOne = new CountDownLatch(2);
        AtomicInteger deadlocks = new AtomicInteger();
        for (int partition = 0; partition < 2; partition++) {
            int p = partition;
            send(IntStream.range(0, 50)
                    .mapToObj(i -> record(p, null, credit("p" + p + "e" + i, p)))
                    .toList());
        }
        start(booking((event, jdbc) -> {
            jdbc.update(
                    "update counter set n = n + 1 where id = ?", event.data().amount());
            bothHoldOne.countDown();
            var unused = bothHoldOne.await(20, TimeUnit.SECONDS);
            try {
                jdbc.update(
                        "update counter set n = n + 1 where id <> ?",
                        event.data().amount());
            } catch (DataAccessException e) {
                deadlocks.incrementAndGet();
                throw e;
            }
        }));
        drain();

        assertThat(sql.queryForList("select n from counter", Integer.class)).containsExactly(100, 100);
        assertThat(deadlocks).hasValueBetween(1, 2);
        assertThat(parked()).isEmpty();
    }

    @Scenario
    void anUnorderedConsumerHoldsNothing() {
        send("k", credit("bad", "null"));
        send("k", credit("a", 1));
        start((consumer, jdbc) -> consumer.unordered().on("credit", Credit.class, event -> book(event, jdbc)));
        drain();

        assertThat(effects()).containsExactly("a");
    }

    @Scenario
    void anErrorOrAnInterruptTurnsHealthDownAndLosesNothing() {
        AtomicInteger calls = new AtomicInteger();
        Instance instance = start(booking((event, jdbc) -> {
            if (calls.incrementAndGet() == 1) {
                throw new NoClassDefFoundError("secret");
            }
            if (calls.get() == 2) {
                Thread.currentThread().interrupt();
            }
        }));
        send("k", credit("a", 1));
        assertThat(instance.awaitTrouble(Trouble.Kind.STOPPED).message())
                .contains("NoClassDefFoundError")
                .doesNotContain("secret");
        assertThat(instance.isHealthy()).isFalse();
        assertThat(parked()).isEmpty();

        instance.consumer().setPaused(false);
        assertThat(instance.awaitTrouble(Trouble.Kind.STOPPED).message()).contains("InterruptedException");
        instance.consumer().setPaused(false);
        send("k", credit("b", 1));
        awaitEffects(List.of("a", "b"));
    }

    private void assertOnlyEvent1234Fails(Handlers handlers) {
        sendCredits(ids("e", 5_000), 1_000);
        start(handlers);
        drain();

        assertThat(parked()).containsExactly("e1234:failed", "e2234:held", "e3234:held", "e4234:held");
        List<String> others = new ArrayList<>(ids("e", 5_000));
        others.removeAll(List.of("e1234", "e2234", "e3234", "e4234"));
        assertThat(effects()).isEqualTo(others);
    }

    /** A member that misses its poll interval comes back under another id. */
    private List<String> members() {
        return join(ADMIN.describeConsumerGroups(List.of(name)).all()).get(name).members().stream()
                .map(MemberDescription::consumerId)
                .toList();
    }
}
