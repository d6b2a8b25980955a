package dev.once.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.once.Event;
import dev.once.EventConsumer;
import dev.once.NotYet;
import dev.once.internal.batch.Tally;
import dev.once.internal.parking.Reason;
import dev.once.internal.parking.Selection;
import dev.once.internal.position.Trouble;
import dev.once.internal.repair.Progress;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.jdbc.core.JdbcTemplate;

class WaitingTest extends Scene {

    @Scenario
    void anEventThatIsNotYetDueRollsBackAndIsTriedBeforeItsKeysNextEvent() {
        List.of(3, 2).forEach(step -> send("k", credit("s" + step, step)));
        start(WaitingTest::bookingInSteps);
        drain();
        assertThat(parked()).containsExactly("s3:waiting", "s2:waiting");
        assertThat(effects()).isEmpty();

        send(List.of(
                record(0, "k", credit("s5", 5)), record(0, "k", credit("s1", 1)), record(0, "k", credit("s4", 4))));
        drain();
        assertThat(effects()).containsExactly("s1", "s2", "s3", "s4", "s5");
        assertThat(parked()).isEmpty();
        assertThat(number("select count(*) from once.ledger where status = 'applied'"))
                .isEqualTo(5);
    }

    @Scenario
    void aWaitingEventWhoseTurnCameUnnoticedStillGoesBeforeItsKeysNextEvent() {
        send("k", credit("s2", 2));
        start(booking(WaitingTest::s2WaitsForAnyEffect));
        drain();
        // As if s1 had come by another partition. The timer is kept out of it.
        sql.update("update once.parked_event set due_at = 'infinity'");
        sql.update("insert into effect (id) values ('s1')");
        send("k", credit("s3", 3));
        drain();

        assertThat(effects()).containsExactly("s1", "s2", "s3");
    }

    @Scenario
    void theTimerTriesAnEventThatWaitsForAnotherKey() {
        send(null, credit("s2", 2));
        start(WaitingTest::bookingInSteps);
        drain();
        send("other", credit("s1", 1));

        awaitEffects(List.of("s1", "s2"));
    }

    @Scenario
    void aWaitingEventThatFailsWhenWokenIsChargedItselfAndHoldsItsKey() {
        sql.execute("alter table effect add check (id <> 's2')");
        send("k", credit("s2", 2));
        start(booking(WaitingTest::s2WaitsForAnyEffect));
        drain();
        send(List.of(record(0, "k", credit("s1", 1)), record(0, "k", credit("s3", 3))));
        drain();

        assertThat(effects()).containsExactly("s1");
        assertThat(parked()).containsExactly("s2:failed", "s3:held");
    }

    @Scenario
    void aDryRunCountsTheWaitingEventsThatARedriveWouldWake() {
        send("k", credit("s2", 2));
        send("k", credit("s1", 1));
        sql.execute("alter table effect add constraint broken check (id <> 's1')");
        Instance instance = start(booking(WaitingTest::s2WaitsForAnyEffect));
        drain();
        assertThat(parked()).containsExactly("s2:waiting", "s1:failed");
        sql.execute("alter table effect drop constraint broken");

        for (boolean execute : List.of(false, true)) {
            assertThat(instance.repairs()
                            .redriver()
                            .redrive(Selection.ALL.reason(Reason.FAILED), execute, Progress.NONE))
                    .isEqualTo(new Tally(2, 0, 0, 0));
        }
    }

    @Scenario
    void aWaitingEventThatIsStuckIsShownAndKeepsNoOtherWaiting() {
        AtomicBoolean due = new AtomicBoolean();
        List.of("stuck", "free").forEach(id -> send(id, credit(id, 1)));
        Instance instance = start(booking((event, jdbc) -> {
            if (!due.get()) {
                throw new NotYet("later");
            }
            jdbc.execute(event.id().equals("free") ? "select 1" : "do $$ begin raise lock_not_available; end $$");
        }));
        drain();
        due.set(true);

        awaitEffects(List.of("free"));
        assertThat(instance.awaitTrouble(Trouble.Kind.RETRYING).message()).contains(name + "-0@0", "55P03");
        assertThat(parked()).containsExactly("stuck:waiting");
    }

    private static void s2WaitsForAnyEffect(Event<Credit> event, JdbcTemplate jdbc) {
        if (event.id().equals("s2") && jdbc.queryForObject("select count(*) = 0 from effect", Boolean.class)) {
            throw new NotYet("s1 comes first");
        }
    }

    /** Each credit must follow the one whose amount is one less. It is booked first and asks afterwards. */
    private static void bookingInSteps(EventConsumer.Builder consumer, JdbcTemplate jdbc) {
        consumer.on("credit", Credit.class, event -> {
            long last = jdbc.queryForObject("select coalesce(max(amount), 0) from effect", Long.class);
            book(event, jdbc);
            if (event.data().amount() != last + 1) {
                throw new NotYet("step " + (last + 1) + " comes first");
            }
        });
    }
}
