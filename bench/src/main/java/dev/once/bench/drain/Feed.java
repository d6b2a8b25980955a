package dev.once.bench.drain;

import dev.once.cli.demo.SampleEvent;
import dev.once.stack.Stack;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A topic that is published once, and that each contender then reads under a group of its own. */
public record Feed(String topic, int partitions, long records) {
    private static final AtomicInteger TOPICS = new AtomicInteger();

    /** A record that has no topic yet. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Entry(String key, byte[] value, Iterable<Header> headers) {

        /** In the plain JSON form. */
        public static Entry of(SampleEvent event) {
            return new Entry(event.data().key(), event.json(), List.of());
        }

        public ProducerRecord<byte[], byte[]> to(String topic) {
            return new ProducerRecord<>(topic, null, key.getBytes(StandardCharsets.UTF_8), value, headers);
        }
    }

    public static String newTopic() {
        return "feed-" + TOPICS.incrementAndGet();
    }

    public static Feed publish(Stack stack, String topic, int partitions, Stream<Entry> entries) {
        stack.createTopic(topic, partitions);
        long[] records = {0};
        AtomicReference<Exception> failure = new AtomicReference<>();
        try (KafkaProducer<byte[], byte[]> producer = producer(stack, 20)) {
            entries.forEach(entry -> {
                var unused = producer.send(entry.to(topic), (sent, e) -> failure.compareAndSet(null, e));
                records[0]++;
            });
        }
        if (failure.get() != null) {
            throw new IllegalStateException("Cannot publish to " + topic, failure.get());
        }
        return new Feed(topic, partitions, records[0]);
    }

    public static Admin admin(String broker) {
        return Admin.create(Map.of("bootstrap.servers", broker));
    }

    /** One that keeps trying for as long as the broker is away. */
    public static KafkaProducer<byte[], byte[]> producer(Stack stack, int lingerMillis) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                stack.bootstrapServers(),
                "linger.ms",
                lingerMillis,
                "batch.size",
                128 << 10,
                "max.request.size",
                9 << 20,
                "max.block.ms",
                600_000,
                "delivery.timeout.ms",
                600_000);
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }
}
