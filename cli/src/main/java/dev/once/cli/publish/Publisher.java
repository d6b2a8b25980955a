package dev.once.cli.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.cli.Failure;
import dev.once.internal.envelope.RecordReader;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Sends records to Kafka in order, and stops at the first that is not taken. */
public final class Publisher implements AutoCloseable {

    static final String SERVERS = ProducerConfig.BOOTSTRAP_SERVERS_CONFIG;

    private static final int PARTITIONS = 8;
    private static final int CONNECT_MILLIS = 10_000;
    private static final String MAX_BYTES = Integer.toString(RecordReader.MAX_BYTES + (1 << 20));
    private static final List<Header> CLOUD_EVENT =
            List.of(new RecordHeader("content-type", "application/cloudevents+json".getBytes(UTF_8)));

    private final Properties settings;
    private final KafkaProducer<String, byte[]> producer;
    // One time for all, so that events with no time of their own keep their order even if the clock steps back.
    private final long timestamp = System.currentTimeMillis();
    private final AtomicLong taken = new AtomicLong();
    private final AtomicReference<@Nullable Exception> refusal = new AtomicReference<>();
    private long sent;

    Publisher(Properties settings) {
        this.settings = settings;
        Properties tuned = new Properties();
        tuned.setProperty(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "true");
        tuned.setProperty(ProducerConfig.BATCH_SIZE_CONFIG, Integer.toString(256 << 10));
        tuned.setProperty(ProducerConfig.LINGER_MS_CONFIG, "20");
        tuned.setProperty(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, MAX_BYTES);
        // A partition that is still being created can refuse a first batch and take the second.
        tuned.setProperty(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, "1");
        tuned.putAll(settings);
        try {
            producer = new KafkaProducer<>(tuned, new StringSerializer(), new ByteArraySerializer());
        } catch (KafkaException e) {
            throw Failure.wrongInput("Cannot use Kafka at " + settings.getProperty(SERVERS) + ": " + reason(e));
        }
    }

    public static Publisher to(String bootstrapServers) {
        Properties settings = new Properties();
        settings.setProperty(SERVERS, bootstrapServers);
        return new Publisher(settings);
    }

    /** Creates topics as the services would, since a broker's own defaults are too small. Returns the new ones. */
    public List<String> createMissing(Collection<String> topics) {
        try (Admin admin = Admin.create(settings)) {
            Set<String> existing = admin.listTopics(new ListTopicsOptions().timeoutMs(CONNECT_MILLIS))
                    .names()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            List<String> missing =
                    topics.stream().filter(topic -> !existing.contains(topic)).toList();
            admin.createTopics(missing.stream().map(Publisher::newTopic).toList())
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            return missing;
        } catch (CompletionException e) {
            if (e.getCause() instanceof TopicExistsException) {
                // A service that is starting got there first.
                return List.of();
            }
            String what = e.getCause() instanceof TimeoutException ? "does not answer" : "refused: " + reason(e);
            throw Failure.of("Kafka at " + settings.getProperty(SERVERS) + " " + what + ". Nothing was sent.");
        }
    }

    /** The timestamp of every record, in epoch milliseconds. */
    public long timestamp() {
        return timestamp;
    }

    /** Hands a record over, and returns how many there have been. */
    public long send(Outgoing record) {
        requireNoRefusal();
        List<Header> headers = record.cloudEvent() ? CLOUD_EVENT : List.of();
        try {
            var unused = producer.send(
                    new ProducerRecord<>(record.topic(), null, timestamp, record.key(), record.value(), headers),
                    this::acknowledge);
        } catch (KafkaException e) {
            refusal.compareAndSet(null, e);
        }
        return ++sent;
    }

    /** Returns once Kafka has taken every record. */
    public void flush() {
        producer.flush();
        requireNoRefusal();
    }

    /** Drops what was not flushed. */
    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    private static NewTopic newTopic(String name) {
        return new NewTopic(name, Optional.of(PARTITIONS), Optional.empty())
                .configs(Map.of("max.message.bytes", MAX_BYTES));
    }

    private void acknowledge(RecordMetadata position, @Nullable Exception failure) {
        if (failure == null) {
            taken.incrementAndGet();
        } else {
            refusal.compareAndSet(null, failure);
        }
    }

    private void requireNoRefusal() {
        Exception failure = refusal.get();
        if (failure != null) {
            throw Failure.of(String.format(
                    Locale.ROOT,
                    "Kafka at %s did not take an event, after %,d that it took: %s\n"
                            + "Run the same command again once that is mended; consumers absorb the repeats.",
                    settings.getProperty(SERVERS),
                    taken.get(),
                    reason(failure)));
        }
    }

    private static String reason(Throwable failure) {
        return failure.getCause() == null ? String.valueOf(failure.getMessage()) : reason(failure.getCause());
    }
}
