package dev.once.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.once.stack.JavaProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.io.TempDir;

class ProcessFaultsTest extends Scene {
    private static final int EVENTS = 4_000;

    @TempDir
    Path logs;

    @Scenario
    void aKilledProcessLosesAndDoublesNothingAndATerminatedOneLeavesCleanly() {
        topic(2);
        sendCredits(ids("e", EVENTS), 50);
        shortSessions("classic");
        JavaProcess killed = processInMidBatch();
        assertThat(killed.kill()).isEqualTo(137);

        processInMidBatch().terminate();
        assertThat(join(ADMIN.describeConsumerGroups(List.of(name)).all())
                        .get(name)
                        .members())
                .isEmpty();
        assertThat(groupOffsets())
                .isEqualTo(number("select count(*) from effect"))
                .isLessThan(EVENTS);

        start();
        assertAllAppliedInOrder();
    }

    @Scenario
    void aFrozenInstanceThatIsReplacedAndWakesDoublesNothingUnderTheClassicProtocol() {
        assertSurvivesAFreeze("classic");
    }

    @Scenario
    void aFrozenInstanceThatIsReplacedAndWakesDoublesNothingUnderTheConsumerProtocol() {
        assertSurvivesAFreeze("consumer");
    }

    @Scenario
    void aRebalanceDuringABatchAndItsRetryKeepsOrderUnderTheClassicProtocol() throws InterruptedException {
        assertSurvivesARebalance("classic");
    }

    @Scenario
    void aRebalanceDuringABatchAndItsRetryKeepsOrderUnderTheConsumerProtocol() throws InterruptedException {
        assertSurvivesARebalance("consumer");
    }

    private void assertSurvivesAFreeze(String protocol) {
        topic(2);
        sendCredits(ids("e", EVENTS), 50);
        shortSessions(protocol);
        set("timeout", "6s");
        JavaProcess frozen = processInMidBatch();
        frozen.freeze();
        assertThat(number("select count(*) from effect")).isLessThan(EVENTS);
        Instance replacement = start();
        awaitEffects(ids("e", EVENTS));

        frozen.thaw();
        replacement.close();
        sendCredits(List.of("x1"), 1);
        drain();
        assertThat(effects()).hasSize(EVENTS + 1).doesNotHaveDuplicates();
        assertKeysKeptTheirOrder();
        assertThat(parked()).isEmpty();
    }

    private void assertSurvivesARebalance(String protocol) throws InterruptedException {
        topic(4);
        sendCredits(ids("e", EVENTS), 50);
        properties.put("spring.kafka.consumer.properties.group.protocol", protocol);
        CountDownLatch inBatch = new CountDownLatch(1);
        CountDownLatch rebalanced = new CountDownLatch(1);
        AtomicBoolean failedOnce = new AtomicBoolean();
        start(booking((event, jdbc) -> {
            inBatch.countDown();
            rebalanced.await();
            if (!failedOnce.getAndSet(true)) {
                jdbc.execute("select pg_terminate_backend(pg_backend_pid())");
            }
        }));
        inBatch.await();
        Instance second = start();
        patiently()
                .until(() -> join(ADMIN.describeConsumerGroups(List.of(name)).all()).get(name).members().stream()
                                .filter(member ->
                                        member.assignment().topicPartitions().size() == 2)
                                .count()
                        == 2);
        rebalanced.countDown();

        assertAllAppliedInOrder();
        assertThat(second.tally().applied()).isPositive();
    }

    private void shortSessions(String protocol) {
        properties.put("spring.kafka.consumer.properties.group.protocol", protocol);
        if (protocol.equals("classic")) {
            properties.put("spring.kafka.consumer.properties.session.timeout.ms", 4_000);
        }
    }

    private JavaProcess processInMidBatch() {
        long before = number("select count(*) from effect");
        JavaProcess.Builder builder =
                JavaProcess.mainClass(SceneApplication.class).quickStart().arguments(name);
        settings().forEach((key, value) -> builder.jvmOptions("-D" + key + "=" + value));
        JavaProcess process = closing(builder.start(logs.resolve("consumer.log")));
        process.await(() -> number("select count(*) from effect") > before + 100);
        return process;
    }

    private void assertAllAppliedInOrder() {
        drain();
        awaitEffects(ids("e", EVENTS));
        assertKeysKeptTheirOrder();
        assertThat(parked()).isEmpty();
    }
}
