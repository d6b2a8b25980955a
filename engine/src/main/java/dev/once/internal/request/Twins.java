package dev.once.internal.request;

import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * This instance's requests in flight. Of those with one key, one leads and goes to the database. The others wait here,
 * with no connection, for what it finds or stores.
 */
final class Twins {
    private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(100);

    private final Map<UUID, CompletableFuture<@Nullable StoredKey>> leaders = new ConcurrentHashMap<>();
    private final AtomicInteger waiting = new AtomicInteger();
    private final Duration patience;
    private final int maxWaiting;

    Twins(Duration patience, int maxWaiting) {
        this.patience = patience;
        this.maxWaiting = maxWaiting;
    }

    /** Null if the caller now leads, and must {@link #finish}. Otherwise, the outcome of the one who does. */
    @Nullable
    CompletableFuture<@Nullable StoredKey> tryToLead(UUID id) {
        return leaders.putIfAbsent(id, new CompletableFuture<>());
    }

    /** With nothing stored, one of the twins leads next. */
    void finish(UUID id, @Nullable StoredKey stored) {
        CompletableFuture<@Nullable StoredKey> outcome = leaders.remove(id);
        if (outcome != null) {
            outcome.complete(stored);
        }
    }

    Wait startWait() {
        return new Wait();
    }

    /** One request's time to wait. In a crowd it is shorter, so that a storm of twins leaves threads for others. */
    final class Wait implements AutoCloseable {
        private long deadline = System.nanoTime() + patience.toNanos();
        private long pause = TimeUnit.MILLISECONDS.toNanos(4);
        private boolean counted;

        boolean isOver() {
            return deadline - System.nanoTime() <= 0;
        }

        @Nullable
        StoredKey forOutcome(CompletableFuture<@Nullable StoredKey> outcome) {
            try {
                return outcome.get(left(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException | ExecutionException e) {
                return null;
            } catch (InterruptedException e) {
                giveUp();
                return null;
            }
        }

        void pause() {
            try {
                TimeUnit.NANOSECONDS.sleep(Math.min(pause, left()));
                pause = Math.min(pause * 3 / 2, LONGEST_PAUSE);
            } catch (InterruptedException e) {
                giveUp();
            }
        }

        private long left() {
            if (!counted) {
                counted = true;
                if (waiting.incrementAndGet() > maxWaiting) {
                    deadline -= patience.toNanos() / 10 * 9;
                }
            }
            return deadline - System.nanoTime();
        }

        private void giveUp() {
            Thread.currentThread().interrupt();
            deadline = System.nanoTime();
        }

        @Override
        public void close() {
            if (counted) {
                waiting.decrementAndGet();
            }
        }
    }
}
