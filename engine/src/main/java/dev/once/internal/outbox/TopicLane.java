package dev.once.internal.outbox;

import dev.once.internal.outbox.TopicSender.Refusal;
import dev.once.internal.outbox.TopicSender.Sent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends a topic's messages a batch at a time, many of a key at once, since the producer keeps their order. */
final class TopicLane implements Lane {
    private static final int MAX_BATCH = 20_000;
    private static final Duration LINGER = Duration.ofMillis(3);
    private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(2);

    private final Route.Topic route;
    private final Relaying shared;
    private final TopicRows rows;
    private final TopicSender sender;
    private @Nullable Sent unrecorded;
    private long scannedBelow;
    private int failures;
    private long retryAt = System.nanoTime();
    private @Nullable String trouble;

    TopicLane(Route.Topic route, Relaying shared, TopicSender sender) {
        this.route = route;
        this.shared = shared;
        this.rows = new TopicRows(shared.database().jdbc(), route);
        this.sender = sender;
    }

    @Override
    public boolean collect() {
        return unrecorded != null;
    }

    @Override
    public void record(boolean unbroken) {
        if (unrecorded == null) {
            return;
        }
        if (unbroken && unrecorded.isComplete() && route.retention().isZero()) {
            rows.sentAll(unrecorded.delivered());
        } else {
            unpack(unrecorded.delivered());
            unpack(unrecorded.refused().stream().map(Refusal::message).toList());
            rows.sentById(unrecorded.delivered());
        }
        unrecorded.refused().forEach(refusal -> rows.failed(refusal.message(), refusal.error()));
        if (unrecorded.unsent() == 0) {
            shared.floor().clearedBelow(scannedBelow);
        }
    }

    @Override
    public int room() {
        if (failures == 0) {
            return MAX_BATCH;
        }
        return System.nanoTime() - retryAt < 0 ? 0 : 1;
    }

    @Override
    public Claim claim(int limit) {
        List<DeliveryStatus> setAside = rows.statusesSetAside();
        if (setAside.contains(DeliveryStatus.READY)
                || setAside.contains(DeliveryStatus.RETRYING)
                || setAside.contains(DeliveryStatus.SENDING)) {
            rows.requeueReleased();
            shared.floor().reset();
            return new Claim(List.of(), true);
        }
        List<StoredMessage> next = rows.next(shared.floor().beforeScan(), limit);
        if (next.isEmpty()) {
            shared.floor().clearedBelow(Long.MAX_VALUE);
            trouble = null;
            return Claim.NOTHING;
        }
        if (next.size() > limit) {
            unpack(next);
            return claim(limit);
        }
        scannedBelow = next.get(next.size() - 1).position() + 1;
        List<StoredMessage> free = setAside.isEmpty() ? next : holdBehindHeads(next);
        if (free.isEmpty()) {
            shared.floor().clearedBelow(scannedBelow);
        }
        return new Claim(free, next.size() + Bundles.MAX_SIZE > limit || free.isEmpty());
    }

    private List<StoredMessage> holdBehindHeads(List<StoredMessage> messages) {
        Map<Long, Long> heads = rows.heads(messages);
        List<StoredMessage> free = new ArrayList<>();
        List<StoredMessage> held = new ArrayList<>();
        for (StoredMessage message : messages) {
            (heads.getOrDefault(message.keyHash(), Long.MAX_VALUE) < message.position() ? held : free).add(message);
        }
        unpack(held);
        shared.queue().hold(held.stream().map(StoredMessage::id).toList());
        return free;
    }

    private void unpack(List<StoredMessage> messages) {
        shared.queue()
                .bundles()
                .unpack(messages.stream().map(StoredMessage::position).toList());
    }

    @Override
    public void dispatch(List<StoredMessage> messages) throws InterruptedException {
        unrecorded = null;
        if (messages.isEmpty()) {
            return;
        }
        Sent sent = sender.send(messages);
        unrecorded = sent;
        trouble = sent.trouble();
        failures = trouble == null ? 0 : failures + 1;
        retryAt = System.nanoTime() + Backoff.after(failures, LONGEST_BACKOFF).toNanos();
        shared.count(route.name(), DeliveryStatus.DELIVERED, sent.delivered().size());
        shared.count(route.name(), DeliveryStatus.FAILED, sent.refused().size());
        shared.count(route.name(), DeliveryStatus.RETRYING, trouble == null ? 0 : sent.unsent());
    }

    @Override
    public Duration linger() {
        return unrecorded == null ? Duration.ZERO : LINGER;
    }

    @Override
    public boolean isIdle() {
        return unrecorded == null;
    }

    @Override
    public @Nullable String trouble() {
        return trouble;
    }

    @Override
    public void close() {
        sender.close();
    }
}
