package dev.once.internal.outbox;

import dev.once.internal.database.Database;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.springframework.context.SmartLifecycle;

/** Runs a thread for each destination, and one that prunes. */
final class Relay implements SmartLifecycle {
    // After the web server and the consumers have stopped, so that their last messages still go out.
    private static final int PHASE = DEFAULT_PHASE - 4096;
    private static final Duration SHORT_GRACE = Duration.ofSeconds(2);
    // Inside the 30 seconds that Spring and Kubernetes allow.
    private static final Duration LONGEST_GRACE = Duration.ofSeconds(20);

    private record Running(Route route, RelayLoop loop, Thread thread) {}

    private final Routes routes;
    private final Database database;
    private final Function<Route, RelayLoop> loops;
    private final List<Thread> threads = new ArrayList<>();
    private volatile List<Running> running = List.of();

    Relay(Routes routes, Database database, Function<Route, RelayLoop> loops) {
        this.routes = routes;
        this.database = database;
        this.loops = loops;
    }

    @Override
    public void start() {
        running = routes.all().stream()
                .map(route -> {
                    RelayLoop loop = loops.apply(route);
                    return new Running(route, loop, spawn(route.name(), loop));
                })
                .toList();
        if (isRunning()) {
            spawn("pruner", new DeliveryPruner(routes, database));
        }
    }

    private Thread spawn(String name, Runnable work) {
        Thread thread = new Thread(work, "once-outbox-" + name);
        thread.setDaemon(true);
        thread.start();
        threads.add(thread);
        return thread;
    }

    @Override
    public void stop() {
        long began = System.nanoTime();
        running.forEach(each -> each.loop().stop());
        try {
            for (Running each : running) {
                TimeUnit.NANOSECONDS.timedJoin(each.thread(), began + grace(each.route()) - System.nanoTime());
            }
            threads.forEach(Thread::interrupt);
            for (Thread thread : threads) {
                thread.join(1000);
            }
        } catch (InterruptedException e) {
            threads.forEach(Thread::interrupt);
            Thread.currentThread().interrupt();
        }
        threads.clear();
        running = List.of();
    }

    // An attempt that is cut off is sent again, or left unknown where the receiver does not deduplicate.
    private static long grace(Route route) {
        return route.deduplicates()
                ? SHORT_GRACE.toNanos()
                : Math.min(
                        LONGEST_GRACE.toNanos(), route.timeout().plusSeconds(1).toNanos());
    }

    @Override
    public boolean isRunning() {
        return !running.isEmpty();
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    boolean isAlive() {
        return running.stream().allMatch(each -> each.thread().isAlive());
    }

    /** What each destination's thread on this instance is doing. */
    Map<String, String> conditions() {
        Map<String, String> conditions = new TreeMap<>();
        running.forEach(each -> conditions.put(
                each.route().name(), each.thread().isAlive() ? each.loop().condition() : "its thread has ended"));
        return conditions;
    }
}
