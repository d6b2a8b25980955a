package dev.once.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.once.internal.position.Trouble;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** These stop the shared servers, so they run alone. */
class ServerOutageTest extends Scene {

    @AfterEach
    void startServers() {
        STACK.startPostgres();
        STACK.startKafka();
    }

    @Test
    void aDatabaseThatCrashesInMidBatchIsWaitedOut() throws InterruptedException {
        CountDownLatch inBatch = new CountDownLatch(1);
        CountDownLatch crashed = new CountDownLatch(1);
        sendCredits(ids("e", 500), 10);
        Instance instance = start(booking((event, jdbc) -> {
            if (event.id().equals("e250")) {
                inBatch.countDown();
                crashed.await();
            }
        }));
        inBatch.await();
        STACK.crashPostgres();
        crashed.countDown();
        assertThat(instance.awaitTrouble(Trouble.Kind.DATABASE).message()).contains("waiting for the database");
        assertThat(instance.isHealthy()).isFalse();

        STACK.startPostgres();
        drain();
        assertThat(effects()).isEqualTo(ids("e", 500));
        assertThat(parked()).isEmpty();
        instance.awaitHealthy();
    }

    @Test
    void aBrokerThatIsDownAtStartOrLaterIsShownAndWaitedOut() {
        send("k", credit("a", 1));
        Instance running = start();
        drain();
        STACK.stopKafka();
        Instance starting = start();
        assertThat(starting.isHealthy()).isFalse();
        starting.awaitTrouble(Trouble.Kind.KAFKA);
        running.awaitTrouble(Trouble.Kind.KAFKA);

        STACK.startKafka();
        send("k", credit("b", 1));
        drain();
        assertThat(effects()).containsExactly("a", "b");
        running.awaitHealthy();
        starting.awaitHealthy();
    }
}
