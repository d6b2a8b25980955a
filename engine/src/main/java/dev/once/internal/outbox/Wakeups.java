package dev.once.internal.outbox;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Tells a destination's relay on this instance that there is work. */
final class Wakeups {
    private final Map<String, Semaphore> signals = new ConcurrentHashMap<>();

    void wake(String destination) {
        Semaphore signal = signal(destination);
        if (signal.availablePermits() == 0) {
            signal.release();
        }
    }

    /** Returns whether it was woken. */
    boolean await(String destination, Duration limit) throws InterruptedException {
        return signal(destination).tryAcquire(limit.toNanos(), TimeUnit.NANOSECONDS);
    }

    private Semaphore signal(String destination) {
        return signals.computeIfAbsent(destination, name -> new Semaphore(0));
    }
}
