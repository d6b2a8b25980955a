package dev.once.internal.request;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * A gate of {@code SET NX} leases. Calls run on threads of its own, so that a request waits for Redis only briefly,
 * whatever timeouts the application has given its client.
 */
final class RedisGate implements Gate, AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(RedisGate.class);

    // Shorter than a twin's patience, so the first retry after a holder's death gets through.
    private static final Duration LEASE = Duration.ofSeconds(1);
    private static final Duration TIMEOUT = Duration.ofMillis(200);
    private static final Duration OPEN_AFTER_FAILURE = Duration.ofSeconds(3);

    // The lease is left as ANSWERED, not deleted, so that those who only fetch the answer need not take turns.
    private static final String ANSWERED = "answered";
    private static final RedisScript<Long> LEAVE = RedisScript.of("""
        if redis.call('get', KEYS[1]) ~= ARGV[1] then return 0 end
        if ARGV[2] == '' then redis.call('del', KEYS[1]) else redis.call('set', KEYS[1], ARGV[2], 'px', ARGV[3]) end
        return 1
        """, Long.class);

    private final ExecutorService calls = Executors.newFixedThreadPool(8, new CustomizableThreadFactory("once-gate-"));
    private final String instance = UUID.randomUUID() + ":";
    private final AtomicLong leases = new AtomicLong();
    private final AtomicBoolean failing = new AtomicBoolean();
    private final StringRedisTemplate redis;
    private volatile long openUntil = System.nanoTime();

    RedisGate(RedisConnectionFactory connections) {
        redis = new StringRedisTemplate(connections);
        // The first connection takes longer than a request would wait for it.
        inBackground(() -> redis.hasKey("once:gate"));
    }

    @Override
    public @Nullable Pass enter(UUID id) {
        if (System.nanoTime() - openUntil < 0) {
            return FREE_PASS;
        }
        Future<@Nullable Pass> call = calls.submit(() -> lease("once:gate:" + id));
        try {
            Pass pass = call.get(TIMEOUT.toNanos(), TimeUnit.NANOSECONDS);
            if (failing.compareAndSet(true, false)) {
                log.info("Redis answers again, and the gate is back in use");
            }
            return pass;
        } catch (TimeoutException | ExecutionException e) {
            call.cancel(false);
            standOpen(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return FREE_PASS;
    }

    private @Nullable Pass lease(String key) {
        String owner = instance + leases.incrementAndGet();
        if (Boolean.TRUE.equals(redis.opsForValue().setIfAbsent(key, owner, LEASE))) {
            return answered -> inBackground(
                    () -> redis.execute(LEAVE, List.of(key), owner, answered ? ANSWERED : "", "" + LEASE.toMillis()));
        }
        return ANSWERED.equals(redis.opsForValue().get(key)) ? FREE_PASS : null;
    }

    private void inBackground(Runnable call) {
        calls.execute(() -> {
            try {
                call.run();
            } catch (RuntimeException e) {
                standOpen(e);
            }
        });
    }

    private void standOpen(Exception failure) {
        openUntil = System.nanoTime() + OPEN_AFTER_FAILURE.toNanos();
        if (failing.compareAndSet(false, true)) {
            log.warn(
                    "Redis does not answer, so requests go straight to the database, which is safe: {}",
                    NestedExceptionUtils.getMostSpecificCause(failure).toString());
        }
    }

    @Override
    public void close() {
        calls.shutdownNow();
    }
}
