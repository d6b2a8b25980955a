package dev.once.internal.inbox;

import dev.once.internal.database.Failures;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** One consumer's threads, from a start to a stop. */
final class Threads {
    private static final Logger LOG = LoggerFactory.getLogger(Threads.class);

    private final String consumer;
    private final ExecutorService workers;
    private final ExecutorService poller;
    private final ScheduledThreadPoolExecutor chores;
    private volatile boolean working = true;
    private volatile boolean polling = true;

    Threads(String consumer) {
        this.consumer = consumer;
        workers = Executors.newCachedThreadPool(new CustomizableThreadFactory("once-" + consumer + "-worker-"));
        poller = Executors.newSingleThreadExecutor(new CustomizableThreadFactory("once-" + consumer + "-poller-"));
        CustomizableThreadFactory daemons = new CustomizableThreadFactory("once-" + consumer + "-chore-");
        daemons.setDaemon(true);
        chores = new ScheduledThreadPoolExecutor(0, daemons);
    }

    boolean isWorking() {
        return working;
    }

    boolean isPolling() {
        return polling;
    }

    void work(Runnable worker) {
        workers.execute(worker);
    }

    void poll(Runnable loop) {
        poller.execute(loop);
    }

    /** Repeats a chore, whether or not it fails. Each has a thread, so one that hangs holds up no other. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void every(Duration pause, Runnable chore) {
        AtomicReference<String> lastFailure = new AtomicReference<>("");
        Runnable guarded = () -> {
            try {
                chore.run();
                lastFailure.set("");
            } catch (RuntimeException | Error e) {
                String failure = Failures.name(e);
                if (working && !failure.equals(lastFailure.getAndSet(failure))) {
                    LOG.warn("Consumer {} will try its housekeeping again: {}", consumer, failure);
                }
            }
        };
        chores.setCorePoolSize(chores.getCorePoolSize() + 1);
        chores.scheduleWithFixedDelay(guarded, 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** The workers end first, so that the poller can report all that they committed. */
    void stop(Duration patience) {
        working = false;
        workers.shutdown();
        chores.shutdown();
        poller.shutdown();
        try {
            workers.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
            polling = false;
            poller.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
            chores.awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            polling = false;
            Thread.currentThread().interrupt();
        }
    }
}
