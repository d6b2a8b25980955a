package dev.once.internal.outbox;

import dev.once.internal.database.Failures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * Produces a batch and waits for Kafka's answer. A message never lands in the topic before an earlier one of its key: the
 * producer gives up on no record by itself, and is closed at the first failure that is not a record's own.
 */
final class TopicSender {

    /** A message that the topic will never take. */
    record Refusal(StoredMessage message, String error) {}

    /**
     * What became of a batch.
     *
     * @param unsent how many are still pending
     */
    record Sent(
            List<StoredMessage> delivered,
            List<Refusal> refused,
            int unsent,
            @Nullable String trouble) {

        boolean isComplete() {
            return refused.isEmpty() && unsent == 0;
        }
    }

    private record Attempt(StoredMessage message, Future<?> answer) {}

    private final Route.Topic route;
    private final Supplier<Producer<byte[], byte[]>> producers;
    private final BinaryCloudEvents format;
    private @Nullable Producer<byte[], byte[]> producer;
    private int largestTaken;

    TopicSender(Route.Topic route, Supplier<Producer<byte[], byte[]>> producers) {
        this.route = route;
        this.producers = producers;
        this.format = new BinaryCloudEvents(route);
    }

    Sent send(List<StoredMessage> batch) throws InterruptedException {
        List<Attempt> attempts = new ArrayList<>(batch.size());
        AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
        try {
            produce(batch, attempts, failure);
            for (Attempt attempt : attempts) {
                await(attempt);
            }
        } catch (InterruptException e) {
            Thread.interrupted();
            throw new InterruptedException();
        } catch (RuntimeException | TimeoutException e) {
            failure.compareAndSet(null, e);
        }
        Exception trouble = failure.get();
        if (trouble != null) {
            close();
        }
        return outcome(batch.size(), attempts, trouble);
    }

    // A broker refuses a record for its size only after later ones are on their way. So the followers of a message that
    // is larger than any the topic has taken wait for its answer.
    private void produce(
            List<StoredMessage> batch, List<Attempt> attempts, AtomicReference<@Nullable Exception> failure)
            throws InterruptedException, TimeoutException {
        Producer<byte[], byte[]> open = producer == null ? producers.get() : producer;
        producer = open;
        Callback closeOnFailure = (metadata, e) -> {
            if (e != null && !isRefusal(e) && failure.compareAndSet(null, e)) {
                open.close(Duration.ZERO);
            }
        };
        Map<Long, Attempt> unproven = new HashMap<>();
        Set<Long> stoppedKeys = new HashSet<>();
        for (StoredMessage message : batch) {
            Long key = message.keyHash();
            Attempt before = unproven.remove(key);
            if (before != null && await(before) != null) {
                stoppedKeys.add(key);
            }
            if (!stoppedKeys.contains(key)) {
                Attempt attempt = new Attempt(message, open.send(format.record(message), closeOnFailure));
                attempts.add(attempt);
                if (key != null && BinaryCloudEvents.varyingSize(message) > largestTaken) {
                    unproven.put(key, attempt);
                }
            }
        }
    }

    /** Returns why the attempt failed, or null if the topic has its message. */
    private @Nullable Throwable await(Attempt attempt) throws InterruptedException, TimeoutException {
        try {
            attempt.answer().get(route.timeout().toNanos(), TimeUnit.NANOSECONDS);
            largestTaken = Math.max(largestTaken, BinaryCloudEvents.varyingSize(attempt.message()));
            return null;
        } catch (ExecutionException e) {
            largestTaken = 0;
            return e.getCause();
        }
    }

    private Sent outcome(int batchSize, List<Attempt> attempts, @Nullable Exception trouble)
            throws InterruptedException {
        List<StoredMessage> delivered = new ArrayList<>(attempts.size());
        List<Refusal> refused = new ArrayList<>();
        for (Attempt attempt : attempts) {
            try {
                if (attempt.answer().isDone()) {
                    attempt.answer().get();
                    delivered.add(attempt.message());
                }
            } catch (ExecutionException e) {
                if (isRefusal(e.getCause())) {
                    String why = e.getCause() instanceof InvalidRecordException ? "not valid" : "too large";
                    refused.add(new Refusal(attempt.message(), "The message is " + why + " for " + route));
                }
            }
        }
        return new Sent(
                delivered,
                refused,
                batchSize - delivered.size() - refused.size(),
                trouble == null
                        ? null
                        : "Kafka takes nothing for %s (%s). Check that it is up, and that the topic exists and may be written."
                                .formatted(route, Failures.name(trouble)));
    }

    private static boolean isRefusal(@Nullable Throwable failure) {
        return failure instanceof RecordTooLargeException
                || failure instanceof RecordBatchTooLargeException
                || failure instanceof InvalidRecordException;
    }

    void close() {
        Producer<byte[], byte[]> open = producer;
        producer = null;
        largestTaken = 0;
        if (open != null) {
            open.close(Duration.ZERO);
        }
    }
}
