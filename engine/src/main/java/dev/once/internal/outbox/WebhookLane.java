package dev.once.internal.outbox;

import dev.once.internal.database.Failures;
import dev.once.internal.database.Trip;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Keeps a partner's workers busy, and records their results in batches. */
final class WebhookLane implements Lane {
    private static final Logger LOG = LoggerFactory.getLogger(WebhookLane.class);
    private static final long MAX_BYTES_UNDER_WAY = 8 << 20;
    private static final Duration LINGER = Duration.ofMillis(8);

    private final Route.Webhook route;
    private final Relaying shared;
    private final WebhookSender sender;
    private final WebhookRows rows;
    private final WebhookPicker picker;
    private final Breaker breaker = new Breaker();
    private final ThreadPoolExecutor workers;
    private final int window;
    private final BlockingQueue<Result> ended = new LinkedBlockingQueue<>();
    private final List<Result> unrecorded = new ArrayList<>();
    private final List<StoredMessage> underWay = new ArrayList<>();
    private volatile boolean halted;

    WebhookLane(Route.Webhook route, Relaying shared, WebhookSender sender) {
        this.route = route;
        this.shared = shared;
        this.sender = sender;
        this.rows = new WebhookRows(shared.database().jdbc(), route);
        this.picker = new WebhookPicker(rows, shared.queue(), shared.floor());
        // Claiming ahead hides the database's latency. Without deduplication a crash would leave all of it unknown.
        this.window = route.concurrency() * (route.deduplicates() && Double.isInfinite(route.rate()) ? 3 : 1);
        var threads = new CustomizableThreadFactory("once-outbox-" + route.name() + "-");
        threads.setDaemon(true);
        workers = new ThreadPoolExecutor(
                route.concurrency(), route.concurrency(), 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), threads);
        workers.allowCoreThreadTimeOut(true);
    }

    @Override
    public boolean collect() {
        for (Result result = ended.poll(); result != null; result = ended.poll()) {
            underWay.remove(result.message());
            unrecorded.add(result);
            breaker.note(result);
            report(result);
        }
        return !unrecorded.isEmpty();
    }

    @Override
    public void record(boolean unbroken) {
        Trip trip = rows.trip();
        rows.record(trip, unrecorded);
        shared.queue()
                .promote(
                        trip,
                        unrecorded.stream()
                                .map(result -> result.message().keyHash())
                                .toList());
        unrecorded.stream().filter(Result::locksOut).findFirst().ifPresent(result -> pause(result.replyStatus()));
    }

    private void pause(@Nullable Integer status) {
        String reason = "The partner answered %d. Mend the credentials or the URL, then: once resume --destination %s"
                .formatted(status, route.name());
        if (shared.queue().pause(reason)) {
            LOG.warn("Destination {} is paused. {}", route.name(), reason);
        }
    }

    @Override
    public void recover(boolean ofAnotherRelay) {
        var ours = underWay.stream().map(StoredMessage::id).toList();
        if (!ofAnotherRelay || route.deduplicates()) {
            rows.abandon(ours, DeliveryStatus.READY, null);
            return;
        }
        int unknown = rows.abandon(ours, DeliveryStatus.UNKNOWN, "The relay died during the attempt");
        if (unknown > 0) {
            LOG.warn("{} messages for {} are unknown, since a relay died while sending them", unknown, route.name());
        }
    }

    @Override
    public int room() {
        if (isLockedOut() || bytesLeft() <= 0) {
            return 0;
        }
        if (breaker.isOpen()) {
            return underWay.isEmpty() ? breaker.probeSize(route.concurrency()) : 0;
        }
        return window - underWay.size();
    }

    @Override
    public Claim claim(int limit) {
        return picker.claim(limit, bytesLeft());
    }

    private boolean isLockedOut() {
        return unrecorded.stream().anyMatch(Result::locksOut);
    }

    private long bytesLeft() {
        return MAX_BYTES_UNDER_WAY
                - underWay.stream().mapToLong(message -> message.data().length).sum();
    }

    @Override
    public void dispatch(List<StoredMessage> messages) {
        unrecorded.clear();
        if (!messages.isEmpty()) {
            breaker.started();
        }
        for (StoredMessage message : messages) {
            underWay.add(message);
            workers.execute(() -> {
                ended.add(attempt(message));
                shared.wakeups().wake(route.name());
            });
        }
    }

    private Result attempt(StoredMessage message) {
        if (halted || !shared.lease().isValid()) {
            return Result.of(route, message, Verdict.UNTRIED, null, null);
        }
        try {
            Result result = sender.attempt(message);
            if (result.locksOut()) {
                halted = true;
            }
            return result;
        } catch (InterruptedException | RuntimeException | Error e) {
            return Result.of(route, message, Verdict.IN_DOUBT, null, "The attempt broke off: " + Failures.name(e));
        }
    }

    private void report(Result result) {
        if (result.verdict() == Verdict.UNTRIED) {
            return;
        }
        DeliveryStatus outcome = result.status() == DeliveryStatus.READY ? DeliveryStatus.RETRYING : result.status();
        shared.count(route.name(), outcome, 1);
        if (outcome == DeliveryStatus.FAILED || outcome == DeliveryStatus.UNKNOWN) {
            LOG.warn(
                    "A message for {} is {}, and holds its key. See: once trace {}",
                    route.name(),
                    outcome.label(),
                    result.message().id());
        }
    }

    @Override
    public Duration linger() {
        return workers.getQueue().size() >= route.concurrency() ? LINGER : Duration.ZERO;
    }

    @Override
    public boolean isIdle() {
        return underWay.isEmpty() && unrecorded.isEmpty();
    }

    @Override
    public @Nullable String trouble() {
        return breaker.trouble();
    }

    @Override
    public void halt(boolean now) {
        halted = now || isLockedOut() || ended.stream().anyMatch(Result::locksOut);
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }
}
