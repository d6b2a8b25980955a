package dev.once.internal.request;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Deletes expired keys in small steps. It only saves space: a key is free from the moment that it expires. */
final class KeyPruner implements ApplicationListener<ContextRefreshedEvent>, AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(KeyPruner.class);
    private static final int STEP = 1000;

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("once-key-pruner-"));
    private final KeyTable keys;
    private final Endpoints endpoints;
    private final Duration interval;

    KeyPruner(KeyTable keys, Endpoints endpoints, Duration interval) {
        this.keys = keys;
        this.endpoints = endpoints;
        this.interval = interval;
    }

    @Override
    public void onApplicationEvent(ContextRefreshedEvent event) {
        start();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
    void start() {
        if (!endpoints.isEmpty()) {
            timer.scheduleWithFixedDelay(this::prune, 0, interval.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void prune() {
        try {
            int deleted;
            do {
                deleted = keys.prune(STEP);
            } while (deleted == STEP && !timer.isShutdown());
        } catch (RuntimeException e) {
            log.warn("Cannot delete expired idempotency keys, and will try again: {}", e.toString());
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
