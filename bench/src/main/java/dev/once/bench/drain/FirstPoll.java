package dev.once.bench.drain;

import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Starts the clock when a contender gets its first record, so that no one pays for start-up or for joining a group. */
public final class FirstPoll implements ConsumerInterceptor<Object, Object> {
    private static final AtomicLong AT = new AtomicLong();

    static void reset() {
        AT.set(0);
    }

    static double secondsSince() {
        long at = AT.get();
        return at == 0 ? 0 : (System.nanoTime() - at) / 1e9;
    }

    @Override
    public ConsumerRecords<Object, Object> onConsume(ConsumerRecords<Object, Object> records) {
        if (!records.isEmpty()) {
            AT.compareAndSet(0, System.nanoTime());
        }
        return records;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
