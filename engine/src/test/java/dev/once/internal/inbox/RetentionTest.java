package dev.once.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.once.internal.batch.Tally;
import dev.once.internal.parking.Selection;
import dev.once.internal.repair.Progress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

class RetentionTest extends Scene {

    @Scenario
    void aPrunedEventHasNoSecondEffectWhenReplayedOrPublishedAgain() {
        String old = at("a", Instant.now().minusSeconds(60));
        send("k", old);
        // A copy whose own time is after any horizon.
        send("k", at("a", Instant.now().plusSeconds(3_600)));
        try (Instance unused = start()) {
            drain();
        }
        set("retention", "1s");
        Instance instance = start();
        awaitLedgerRows(0);
        assertThat(instance.replayAll()).isEqualTo(new Tally(0, 2, 0, 0));

        send("k", old);
        send("k", old);
        send("k", at("b", Instant.now().plusSeconds(3_600)));
        drain();
        assertThat(effects()).containsExactly("a", "b");
        assertThat(parked()).containsExactly("a:too-old");
    }

    @Scenario
    void anOperatorCanApplyAnEventThatIsTooOld() {
        set("retention", "1s");
        topic(1);
        Instance instance = start();
        awaitHorizon();
        send("k", at("late", Instant.now().minusSeconds(60)));
        drain();
        assertThat(parked()).containsExactly("late:too-old");

        assertThat(instance.redriveAll()).isEqualTo(new Tally(1, 0, 0, 0));
    }

    @Scenario
    void parkedDiscardedAndFutureEventsKeepTheirRows() {
        send("1", credit("applied", 1));
        send("2", at("future", Instant.now().plusSeconds(3_600)));
        send("3", "{\"eventId\":\"parked\",\"type\":\"debit\"}");
        send("4", "{\"eventId\":\"discarded\",\"type\":\"debit\"}");
        try (Instance before = start()) {
            drain();
            before.repairs().redriver().discard(Selection.ALL.key("4"), true, Progress.NONE);
        }
        set("retention", "1s");
        start();
        awaitLedgerRows(3);

        assertThat(sql.queryForList("select event_id || ':' || status from once.ledger", String.class))
                .containsExactlyInAnyOrder("future:applied", "parked:parked", "discarded:discarded");
    }

    @Scenario
    void anIgnoredTypeCanStillBeReplayedOnceTheLedgerHasAHorizon() {
        set("retention", "1h");
        set("ignore-types", "credit");
        send("k", credit("a", 1));
        try (Instance unused = start()) {
            drain();
        }
        set("ignore-types", "");
        Instance instance = start();
        awaitHorizon();

        assertThat(instance.replayAll()).isEqualTo(new Tally(1, 0, 0, 0));
    }

    @Scenario
    void underLoadTheLedgerLevelsOff() {
        set("retention", "1s");
        topic(2);
        start().awaitHealthy();
        List<String> sent = new ArrayList<>();
        // Under way until pruning has kept the ledger below a third of all that was applied.
        patiently().until(() -> {
            List<String> more = ids("r" + sent.size() + "e", 100);
            send(more.stream()
                    .map(id -> record(null, id, at(id, Instant.now().plusSeconds(1))))
                    .toList());
            sent.addAll(more);
            return 3 * number("select count(*) from once.processed_event") + 1_000
                    < number("select count(*) from effect");
        });
        drain();

        assertThat(number("select count(distinct id) from effect")).isEqualTo(number("select count(*) from effect"));
        assertThat(number("select count(*) from effect")
                        + number("select count(*) from once.parked_event where reason = 'too-old'"))
                .isEqualTo(sent.size());
        assertThat(number("select deadlocks from pg_stat_database where datname = current_database()"))
                .isZero();
    }

    private static String at(String id, Instant time) {
        return credit(id, "1,\"occurredAt\":\"" + time + "\"");
    }

    private void awaitHorizon() {
        patiently().until(() -> number("select count(horizon) from once.consumer") == 1);
    }

    private void awaitLedgerRows(int count) {
        patiently().until(() -> number("select count(*) from once.processed_event") == count);
    }
}
