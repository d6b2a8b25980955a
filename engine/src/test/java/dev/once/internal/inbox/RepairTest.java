package dev.once.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.once.internal.batch.Tally;
import dev.once.internal.parking.Reason;
import dev.once.internal.parking.Selection;
import dev.once.internal.position.Trouble;
import dev.once.internal.repair.Bound;
import dev.once.internal.repair.Progress;
import dev.once.internal.repair.RebuildRefused;
import dev.once.internal.repair.Rebuilder;
import dev.once.internal.repair.Redriver;
import dev.once.internal.repair.Replayer.Range;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

class RepairTest extends Scene {
    private final AtomicBoolean broken = new AtomicBoolean(true);
    private final AtomicInteger calls = new AtomicInteger();
    private final Handlers firstFails = booking((event, jdbc) -> {
        calls.incrementAndGet();
        if (broken.get() && event.id().equals("e0")) {
            throw new IllegalStateException();
        }
    });

    @Scenario
    void twoRedrivesAtOnceAndOneCutShortApplyEachEventOnceAndInOrderBesideLiveOnes() {
        set("batch-size", 100);
        List<String> all = ids("e", 3_000);
        sendCredits(all.subList(0, 2_000), 1);
        Instance instance = start(firstFails);
        drain();
        broken.set(false);
        Tally cutShort = instance.repairs().redriver().redrive(Selection.ALL, true, (tally, done, total) -> done < 100);
        assertThat(cutShort.applied()).isBetween(100L, 300L);

        var first = inBackground(instance::redriveAll);
        var second = inBackground(instance::redriveAll);
        sendCredits(all.subList(2_000, 3_000), 1);
        assertThat(first.join().applied() + second.join().applied()).isLessThanOrEqualTo(2_900);
        awaitEffects(all);
        assertThat(effects()).isEqualTo(all);
        assertThat(parked()).isEmpty();
    }

    @Scenario
    void aRedriveThatTimesOutGoesOnInSmallerBatches() {
        set("timeout", "1s");
        sendCredits(ids("e", 300), 1);
        sql.execute("alter table effect add constraint broken check (id <> 'e0')");
        Instance instance = start(SceneApplication::bookingInBatches);
        drain();
        sql.execute("""
                alter table effect drop constraint broken;
                create function slow() returns trigger language plpgsql as $$
                begin perform pg_sleep(2) from added having count(*) > 20; return null; end $$;
                create trigger slow after insert on effect referencing new table as added execute function slow()
                """);

        assertThat(instance.redriveAll()).isEqualTo(new Tally(300, 0, 0, 0));
        assertThat(effects()).isEqualTo(ids("e", 300));
    }

    @Scenario
    void aHeldEventCannotBeRedrivenPastItsHead() {
        sendCredits(ids("e", 2), 1);
        Instance instance = start(firstFails);
        drain();

        assertThat(instance.repairs().redriver().redrive(Selection.ALL.reason(Reason.HELD), true, Progress.NONE))
                .isEqualTo(new Tally(0, 0, 0, 1));
        assertThat(instance.redriveAll()).isEqualTo(new Tally(0, 0, 0, 2));
        assertThat(parked()).containsExactly("e0:failed", "e1:held");
    }

    @Scenario
    void aDiscardedEventStaysDiscardedOnReplayAndAParkedOneIsNotParkedTwice() {
        sendCredits(ids("e", 2), 1);
        send("gone", "discarded, and not JSON");
        send("stays", "parked, and not JSON");
        send("k0", credit("e1", 2));
        Instance instance = start(firstFails);
        drain();
        Redriver redriver = instance.repairs().redriver();
        assertThat(redriver.discard(Selection.ALL.reason(Reason.FAILED), true, Progress.NONE))
                .isEqualTo(new Redriver.Discarded(1, new Tally(1, 0, 0, 0)));
        assertThat(redriver.discard(Selection.ALL.key("gone"), true, Progress.NONE)
                        .discarded())
                .isOne();
        broken.set(false);

        assertThat(instance.replayAll()).isEqualTo(new Tally(0, 5, 0, 0));
        send("k0", credit("e0", 1));
        drain();
        assertThat(effects()).containsExactly("e1");
        assertThat(parked()).containsExactly("?:malformed", "e1:conflict");
    }

    @Scenario
    void aRecordParkedForWantOfASettingIsRedrivenOnceItIsSet() {
        send("k", credit("a", "1,\"occurredAt\":\"2027-03-04T05:06:07\""));
        send("k", "{\"eventId\":\"b\",\"type\":\"debit\"}");
        send("k", credit("c", 1));
        try (Instance unused = start()) {
            drain();
        }
        assertThat(errorOf("a")).contains("zone");
        set("zone", "Asia/Seoul");
        set("ignore-types", "debit");

        assertThat(start().redriveAll()).isEqualTo(new Tally(2, 0, 1, 0));
        assertThat(sql.queryForList("select event_id from once.processed_event", String.class))
                .containsExactlyInAnyOrder("a", "c");
    }

    @Scenario
    void aDryRunChangesNothingBlocksNothingAndCountsAsTheRealRun() throws Exception {
        set("ignore-types", "credit");
        sendCredits(ids("skipped", 6_000), 10);
        sendCredits(ids("skipped", 10), 10);
        try (Instance unused = start()) {
            drain();
        }
        set("ignore-types", "");
        ids("e", 3).forEach(id -> send("own", credit(id, 1)));
        Instance instance = start(firstFails);
        drain();
        broken.set(false);
        calls.set(0);
        Selection failed = Selection.ALL.reason(Reason.FAILED);
        String before = everything();

        Tally redrive;
        Tally replay;
        try (Connection other = database.connect();
                Statement lock = other.createStatement()) {
            other.setAutoCommit(false);
            lock.execute("lock once.checkpoint, once.parked_event, once.processed_event, effect in exclusive mode");
            redrive = instance.repairs().redriver().redrive(failed, false, Progress.NONE);
            replay = instance.repairs().replayer().replay(Range.ALL, false, Progress.NONE);
            assertThat(instance.repairs().redriver().discard(failed, false, Progress.NONE))
                    .isEqualTo(new Redriver.Discarded(1, new Tally(2, 0, 0, 0)));
        }
        assertThat(everything()).isEqualTo(before);
        assertThat(calls).hasValue(0);

        assertThat(instance.repairs().redriver().redrive(failed, true, Progress.NONE))
                .isEqualTo(redrive)
                .isEqualTo(new Tally(3, 0, 0, 0));
        assertThat(instance.replayAll()).isEqualTo(replay).isEqualTo(new Tally(6_000, 13, 0, 0));
    }

    @Scenario
    void aReplayKeepsToItsRange() {
        topic(2);
        ids("e", 5).forEach(id -> send(List.of(record(0, "k", credit(id, 1)), record(1, "j", credit(id + "j", 1)))));
        Instance instance = start();
        drain();

        assertThat(replayed(instance, new Bound.Offsets(Map.of(0, 1L)), new Bound.Offsets(Map.of(0, 3L))))
                .isEqualTo(3);
        assertThat(replayed(
                        instance,
                        new Bound.Time(Instant.EPOCH),
                        new Bound.Time(Instant.now().plusSeconds(60))))
                .isEqualTo(10);
        assertThat(replayed(instance, new Bound.Time(Instant.now().plusSeconds(60)), null))
                .isZero();
        assertThatThrownBy(() -> replayed(instance, new Bound.Offsets(Map.of(2, 0L)), null))
                .hasMessageContaining("no partition 2");
        patiently().until(() -> instance.consumer().lag().size() == 2);
        PartitionLag first = instance.consumer().lag().stream()
                .filter(lag -> lag.partition().number() == 0)
                .findFirst()
                .orElseThrow();
        assertThat(instance.repairs().history().fetch(first.partition(), 2).value())
                .isEqualTo(bytes(credit("e2", 1)));
        assertThat(instance.repairs().history().fetch(first.partition(), 5)).isNull();
    }

    @Scenario
    void aPauseHoldsOnEveryInstanceAndAcrossRestarts() {
        topic(1);
        Instance first = start().awaitHealthy();
        first.consumer().setPaused(true);
        first.close();
        send("k", credit("a", 1));
        Instance second = start();
        second.awaitTrouble(Trouble.Kind.PAUSED);
        patiently().until(() -> second.lag() == 1);
        assertThat(effects()).isEmpty();

        start().consumer().setPaused(false);
        awaitEffects(List.of("a"));
    }

    @Scenario
    void aRebuildUnderLiveTrafficOrCutShortEndsEqualToTheEvents() {
        sendCredits(ids("e", 2_000), 10);
        sendCredits(ids("e", 100), 10);
        send("parked", credit("refused", 1_000_000));
        Instance instance = start(totals("total"));
        drain();
        sql.execute("update total set amount = 7 where key = 'k3'; delete from total where key = 'k4'");
        sql.execute("create view totals as select sum(amount) as amount from total");
        Rebuilder rebuilder = instance.repairs().rebuilder();

        assertThat(rebuilder.rebuild(true, (tally, done, total) -> false).swapped())
                .isFalse();
        Rebuilder.Difference difference =
                rebuilder.rebuild(false, Progress.NONE).differences().get(0);
        assertThat(difference.rebuiltSamples()).containsExactlyInAnyOrder("(k3,200)", "(k4,200)");
        assertThat(difference.liveSamples()).containsExactly("(k3,7)");
        assertThat(number("select amount from totals")).isEqualTo(1_607);

        AtomicInteger steps = new AtomicInteger();
        Rebuilder.Report report = rebuilder.rebuild(true, (tally, done, total) -> {
            sendCredits(ids("live" + steps.incrementAndGet() + "e", 100), 10);
            if (steps.get() <= 2) {
                drain();
            }
            return number("select amount from totals") > 0;
        });
        drain();
        assertThat(report.swapped()).isTrue();
        assertThat(sql.queryForList("select amount from total", Integer.class))
                .hasSize(10)
                .containsOnly(200 + 10 * steps.get());
        assertThat(number("select count(*) from pg_namespace where nspname like 'once_rebuild%'"))
                .isZero();
    }

    @Scenario
    void aRebuildThatWouldWriteToALiveTableIsRefused() {
        sendCredits(ids("e", 5), 1);
        Instance instance = start(totals("public.total"));
        drain();

        assertThatThrownBy(() -> instance.repairs().rebuilder().rebuild(true, Progress.NONE))
                .isInstanceOf(RebuildRefused.class)
                .hasMessageContaining("public.total");
        assertThat(number("select amount from total")).isEqualTo(5);
    }

    @Scenario
    void aRebuildWithoutTheWholeHistoryIsRefused() {
        sendCredits(ids("e", 5), 1);
        Instance instance = start(totals("total"));
        drain();
        number("select once.import_ids('" + name + "', '', array['older'])");

        assertThatThrownBy(() -> instance.repairs().rebuilder().rebuild(true, Progress.NONE))
                .hasMessageContaining("6 applied events")
                .hasMessageContaining("gave 5");
    }

    private Handlers totals(String table) {
        sql.execute("create table total (key text primary key, amount bigint check (amount < 1000000))");
        return (consumer, jdbc) -> consumer.projection("total")
                .on(
                        "credit",
                        Credit.class,
                        event -> jdbc.update(
                                "insert into " + table
                                        + " as t values (?, ?) on conflict (key) do update set amount = t.amount + excluded.amount",
                                event.key(),
                                event.data().amount()));
    }

    private static long replayed(Instance instance, Bound from, Bound to) {
        return instance.repairs()
                .replayer()
                .replay(new Range(from, to, false), true, Progress.NONE)
                .duplicate();
    }

    private String everything() {
        return List.of("once.checkpoint", "once.parked_event", "once.processed_event", "once.closed_record", "effect")
                .stream()
                .map(table -> sql.queryForList("select t::text from " + table + " t order by 1", String.class))
                .toList()
                .toString();
    }

    private static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }
}
