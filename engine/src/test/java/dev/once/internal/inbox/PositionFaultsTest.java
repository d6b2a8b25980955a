package dev.once.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.once.internal.batch.Tally;
import dev.once.internal.cause.Cause;
import dev.once.internal.cause.DatabaseRestored;
import dev.once.internal.position.Trouble;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.springframework.context.ApplicationListener;

class PositionFaultsTest extends Scene {

    @Scenario
    void afterARestoreWhatTheBackupLacksIsAppliedAgainOnce() {
        List<Object> restores = new CopyOnWriteArrayList<>();
        List<String> marked = new CopyOnWriteArrayList<>();
        moreBeans = context -> context.addApplicationListener(ApplicationListener.forPayload(restores::add));
        Handlers marking = booking((event, jdbc) -> {
            if (Cause.current().followsRestore()) {
                marked.add(event.id());
            }
        });
        applyAndStop("a");
        backUp();
        applyAndStop("b");
        restore();
        assertThat(effects()).containsExactly("a");

        send("k", credit("c", 1));
        start(marking);
        drain();
        assertThat(effects()).containsExactly("a", "b", "c");
        assertThat(marked).containsExactly("b");
        assertThat(restores).containsExactly(new DatabaseRestored(name));
    }

    @Scenario
    void aRecordThatIsParkedInTheBackupMayHaveBeenAppliedSince() {
        topic(2);
        send(List.of(record(1, "parked", "{\"eventId\":\"p\",\"type\":\"debit\",\"amount\":1}")));
        try (Instance unused = start()) {
            drain();
        }
        backUp();
        send(List.of(record(0, "k", credit("a", 1))));
        try (Instance unused = start()) {
            drain();
        }
        restore();
        List<Boolean> marks = new CopyOnWriteArrayList<>();
        Instance instance = start((consumer, jdbc) -> consumer.on("credit", Credit.class, event -> {})
                .on("debit", Credit.class, event -> marks.add(Cause.current().followsRestore())));
        drain();
        instance.redriveAll();

        assertThat(marks).containsExactly(true);
    }

    @Scenario
    void aRestoreUnderARunningInstanceIsNoticedWithNoNewRecord() {
        applyAndStop("a");
        backUp();
        start();
        send("k", credit("b", 1));
        drain();
        restore();

        awaitEffects(List.of("a", "b"));
        assertThat(number("select restored_to from once.checkpoint")).isEqualTo(2);
    }

    @Scenario
    void offsetsThatAreResetBackwardsAreAbsorbed() {
        applyAndStop("a", "b");
        setGroupOffset(0);
        Instance instance = start();
        drain();

        assertThat(instance.tally()).isEqualTo(new Tally(0, 2, 0, 0));
    }

    @Scenario
    void offsetsThatAreResetForwardsSkipNothing() {
        applyAndStop("a");
        send("k", credit("b", 1));
        setGroupOffset(2);
        start();

        awaitEffects(List.of("a", "b"));
    }

    @Scenario
    void offsetsThatExpireAreResumedFromTheCheckpoint() {
        applyAndStop("a");
        join(ADMIN.deleteConsumerGroups(List.of(name)).all());
        send("k", credit("b", 1));
        Instance instance = start();
        drain();

        assertThat(instance.tally()).isEqualTo(new Tally(1, 0, 0, 0));
    }

    @Scenario
    void aGroupWithOffsetsAndNoCheckpointStopsAndAsksWhereToStart() {
        sendCredits(ids("e", 3), 1);
        setGroupOffset(2);
        Instance asking = start();
        assertThat(asking.awaitTrouble(Trouble.Kind.NEEDS_START).message())
                .contains("start=group-offsets", "start=earliest");
        assertThat(asking.isHealthy()).isFalse();
        asking.close();
        assertThat(effects()).isEmpty();
        assertThat(groupOffsets()).isEqualTo(2);

        set("start", "earliest");
        start();
        awaitEffects(ids("e", 3));
    }

    @Scenario
    void whatAnEarlierConsumerHandledIsNotAppliedByAReplayOrAReset() {
        sendCredits(ids("e", 3), 1);
        setGroupOffset(2);
        set("start", "group-offsets");
        Instance instance = start();
        drain();
        assertThat(instance.replayAll()).isEqualTo(new Tally(0, 1, 0, 0));
        instance.close();
        setGroupOffset(0);
        start();
        drain();

        assertThat(effects()).containsExactly("e2");
    }

    @Scenario
    void recordsDeletedBeforeTheyWereReadStopTheirPartitionUntilSkipped() {
        topic(2);
        start().awaitHealthy().close();
        send(IntStream.range(0, 5)
                .mapToObj(i -> record(0, "k", credit("e" + i, 1)))
                .toList());
        send(List.of(record(1, "other", credit("flows", 1))));
        join(ADMIN.deleteRecords(Map.of(new TopicPartition(name, 0), RecordsToDelete.beforeOffset(3)))
                .all());
        Instance instance = start();
        assertThat(instance.awaitTrouble(Trouble.Kind.GAP).message())
                .contains(name + "-0 stopped: offsets 0 to 2 were deleted", "once skip");
        awaitEffects(List.of("flows"));
        assertThat(instance.consumer().skip(false)).hasSize(1);
        assertThat(instance.isHealthy()).isFalse();

        instance.consumer().skip(true);
        awaitEffects(List.of("flows", "e3", "e4"));
        instance.awaitHealthy();
    }

    @Scenario
    void aGapThatOpensWhileTheConsumerIsPausedIsFoundWhenItGoesOn() {
        set("batch-size", 100);
        properties.put("spring.kafka.consumer.properties.max.partition.fetch.bytes", 1_000);
        topic(1);
        Instance instance = start().awaitHealthy();
        instance.consumer().setPaused(true);
        sendCredits(ids("e", 6_000), 10);
        join(ADMIN.deleteRecords(Map.of(new TopicPartition(name, 0), RecordsToDelete.beforeOffset(5_900)))
                .all());
        instance.consumer().setPaused(false);

        Trouble gap = instance.awaitTrouble(Trouble.Kind.GAP);
        assertThat(gap.to()).isEqualTo(5_900);
        assertThat(effects()).isEqualTo(ids("e", (int) gap.from()));
    }

    @Scenario
    void aLogThatEndsBeforeItsCheckpointStaysStoppedEvenWhenItGrowsAgain() {
        applyAndStop("a");
        // As if the broker had lost two records that were applied.
        sql.update("update once.checkpoint set next_offset = 3");
        Instance first = start();
        assertThat(first.awaitTrouble(Trouble.Kind.GAP).message()).contains("cut back to offset 1");
        first.close();
        sendCredits(ids("e", 4), 1);
        Instance second = start();
        second.awaitTrouble(Trouble.Kind.GAP);
        assertThat(effects()).containsExactly("a");

        second.consumer().skip(true);
        awaitEffects(List.of("a", "e0", "e1", "e2", "e3"));
    }

    @Scenario
    void aTopicThatIsMadeAgainIsReadFromItsStart() {
        sendCredits(ids("e", 3), 1);
        Instance instance = start();
        drain();
        join(ADMIN.deleteTopics(List.of(name)).all());
        instance.awaitTrouble(Trouble.Kind.TOPIC_MISSING);
        topic(1);
        forgetProducer();
        sendCredits(List.of("new0", "e1", "new2", "new3", "new4"), 1);

        awaitEffects(List.of("e0", "e1", "e2", "new0", "new2", "new3", "new4"));
        assertThat(number("select count(distinct topic_id) from once.checkpoint"))
                .isEqualTo(2);
        instance.awaitHealthy();
    }

    @Scenario
    void aMissingTopicIsNamedAndNotCreated() {
        Instance instance = start();
        assertThat(instance.awaitTrouble(Trouble.Kind.TOPIC_MISSING).message()).contains(name);
        assertThat(instance.isHealthy()).isFalse();
        assertThat(join(ADMIN.listTopics().names())).doesNotContain(name);

        send("k", credit("a", 1));
        awaitEffects(List.of("a"));
        instance.awaitHealthy();
    }

    @Scenario
    void aKeyStaysHeldWhenItsTopicGrowsAndItMovesToAnotherPartition() {
        send("k", credit("bad", "null"));
        start();
        drain();
        join(ADMIN.createPartitions(Map.of(name, NewPartitions.increaseTo(2))).all());
        topic(2);
        send(List.of(record(1, "k", credit("later", 1))));
        drain();
        assertThat(parked()).containsExactly("bad:malformed", "later:held");

        send(List.of(record(1, "k", credit("bad", 1))));
        drain();
        assertThat(effects()).containsExactly("bad", "later");
    }

    @Scenario
    void instancesThatStartAtOnceOnAnEmptyDatabaseAllComeUp() {
        topic(2);
        sendCredits(ids("e", 200), 20);
        List<Instance> instances = IntStream.range(0, 3)
                .mapToObj(i -> CompletableFuture.supplyAsync(this::start, task -> new Thread(task).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();

        instances.forEach(Instance::awaitHealthy);
        drain();
        awaitEffects(ids("e", 200));
    }

    private void applyAndStop(String... ids) {
        sendCredits(List.of(ids), 1);
        try (Instance unused = start()) {
            drain();
        }
    }

    private void backUp() {
        server().execute("create database %s template %s".formatted(name, databaseName()));
    }

    private void restore() {
        server().execute("drop database %s with (force)".formatted(databaseName()));
        server().execute("alter database %s rename to %s".formatted(name, databaseName()));
    }
}
