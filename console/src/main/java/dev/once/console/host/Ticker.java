package dev.once.console.host;

import dev.once.internal.database.Failures;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/** A chore that runs on a thread of its own while the application does. A failure waits for the next turn. */
public abstract class Ticker implements SmartLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(Ticker.class);
    private static final long STOP_MILLIS = 5_000;

    private final String name;
    private final Semaphore wakeups = new Semaphore(0);
    private volatile boolean running;
    private @Nullable Thread thread;

    protected Ticker(String name) {
        this.name = name;
    }

    /** Does the chore, and returns how long to wait. */
    protected abstract Duration tick();

    /** Runs once, after the last tick. */
    protected abstract void finish();

    /** Cuts the wait short. */
    public final void wake() {
        wakeups.release();
    }

    @Override
    public final synchronized void start() {
        running = true;
        thread = daemon(name, this::loop);
    }

    @Override
    public final synchronized void stop() {
        running = false;
        wake();
        if (thread != null) {
            await(thread);
        }
    }

    @Override
    public final boolean isRunning() {
        return running;
    }

    protected static Thread daemon(String name, Runnable work) {
        Thread started = new Thread(work, name);
        started.setDaemon(true);
        started.start();
        return started;
    }

    protected static void await(Thread ending) {
        try {
            ending.join(STOP_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void loop() {
        try {
            while (running) {
                if (wakeups.tryAcquire(turn().toMillis(), TimeUnit.MILLISECONDS)) {
                    wakeups.drainPermits();
                }
            }
            finish();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            LOG.debug("{} could not finish: {}", name, Failures.name(e));
        }
    }

    private Duration turn() {
        try {
            return tick();
        } catch (RuntimeException | Error e) {
            // Health and status already tell of a database that is away.
            LOG.debug("{} will try again: {}", name, Failures.name(e));
            return Duration.ofSeconds(1);
        }
    }
}
