package dev.once.internal.inbox;

import dev.once.internal.database.Failures;
import dev.once.internal.position.Trouble;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the instance in its Kafka group. Whatever ends a poller, another takes its place. */
final class Membership {
    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);
    private static final long REJOIN_NANOS = Duration.ofSeconds(2).toNanos();

    private final String consumer;
    private final Supplier<Poller> pollers;
    private volatile boolean joined;
    private volatile @Nullable Trouble trouble;

    Membership(String consumer, Supplier<Poller> pollers) {
        this.consumer = consumer;
        this.pollers = pollers;
    }

    void run(BooleanSupplier running) {
        while (running.getAsBoolean()) {
            try (Poller poller = pollers.get()) {
                while (running.getAsBoolean()) {
                    poller.poll();
                    if (!joined && poller.hasJoined()) {
                        joined = true;
                        trouble = null;
                    }
                }
            } catch (InterruptedException | RuntimeException | Error e) {
                LOG.warn("Consumer {} joins its Kafka group again", consumer, e);
                trouble = Trouble.of(
                        Trouble.Kind.KAFKA,
                        "%s cannot read from Kafka: %s. It goes on trying; the log has more."
                                .formatted(consumer, Failures.name(e)));
                Thread.interrupted();
                LockSupport.parkNanos(REJOIN_NANOS);
            } finally {
                joined = false;
            }
        }
    }

    boolean hasJoined() {
        return joined;
    }

    @Nullable
    Trouble trouble() {
        return trouble;
    }
}
