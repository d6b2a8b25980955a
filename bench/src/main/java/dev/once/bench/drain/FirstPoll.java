package dev.once.bench.drain;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Starts the clock when a contender gets its first record, so that no one pays for start-up or for joining a group. */
public final class FirstPoll implements ConsumerInterceptor<Object, Object> {
    private static final int MAX_WAITS = 8;
    private static final AtomicLong AT = new AtomicLong();

    static void reset() {
        AT.set(0);
    }

    /** For a contender that has fetched records, and has been kept from applying them until now. */
    static void restart() {
        reset();
        startOnceCompilerRests();
    }

    static double secondsSince() {
        long at = AT.get();
        return at == 0 ? 0 : (System.nanoTime() - at) / 1e9;
    }

    @Override
    public ConsumerRecords<Object, Object> onConsume(ConsumerRecords<Object, Object> records) {
        if (!records.isEmpty() && AT.get() == 0) {
            startOnceCompilerRests();
        }
        return records;
    }

    /** Starting an application gives the JIT compiler work that is no part of consuming. */
    private static synchronized void startOnceCompilerRests() {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        for (int waits = 0; AT.get() == 0; waits++) {
            long before = compiler.getTotalCompilationTime();
            LockSupport.parkNanos(100_000_000);
            if (compiler.getTotalCompilationTime() == before || waits == MAX_WAITS) {
                AT.set(System.nanoTime());
            }
        }
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
