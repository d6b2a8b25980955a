package dev.once.bench.operator;

import dev.once.bench.drain.Feed;
import dev.once.cli.demo.SampleEvent;
import dev.once.cli.demo.SampleEvents;
import dev.once.cli.demo.ShopModel;
import dev.once.stack.Stack;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;

/** 3,000 likes and 1,000 order records a second. They bear the present time, so a short retention takes them. */
final class SteadyTraffic implements AutoCloseable {
    private static final int LIKES_A_MILLISECOND = 3;
    private static final int ORDERS_A_MILLISECOND = 1;

    private final Instant start = Instant.now();
    private final long began = System.nanoTime();
    private final KafkaProducer<byte[], byte[]> producer;
    private final ShopModel model;
    private final Iterator<SampleEvent> likes;
    private final Iterator<SampleEvent> orders;
    private long millis;

    SteadyTraffic(Stack stack, SampleEvents samples, ShopModel model) {
        this.model = model;
        producer = Feed.producer(stack, 10);
        Instant first = samples.likes(1).toList().get(0).time();
        double fresh = 1 - samples.duplicates();
        likes = current(samples.likes(Long.MAX_VALUE), first, fresh * LIKES_A_MILLISECOND);
        orders = current(samples.orders(Long.MAX_VALUE), first, fresh * ORDERS_A_MILLISECOND);
    }

    /** Goes on until so long after the start, and returns how many records that was. */
    long publishUntil(long endMillis) {
        long records = (endMillis - millis) * (LIKES_A_MILLISECOND + ORDERS_A_MILLISECOND);
        for (; millis < endMillis; millis++) {
            LockSupport.parkNanos(began + millis * 1_000_000 - System.nanoTime());
            send(likes, LIKES_A_MILLISECOND);
            send(orders, ORDERS_A_MILLISECOND);
        }
        return records;
    }

    /** The samples' own times are a millisecond apart. A duplicate gets the time of its first copy. */
    private Iterator<SampleEvent> current(Stream<SampleEvent> events, Instant first, double eventsAMillisecond) {
        return events.map(event -> {
                    long nanos = (long) (Duration.between(first, event.time()).toNanos() / eventsAMillisecond);
                    return new SampleEvent(event.id(), start.plusNanos(nanos), event.data(), event.duplicate());
                })
                .iterator();
    }

    private void send(Iterator<SampleEvent> events, int records) {
        for (int i = 0; i < records; i++) {
            SampleEvent event = events.next();
            model.apply(event);
            var unused = producer.send(Feed.Entry.of(event).to(event.type().topic()));
        }
    }

    @Override
    public void close() {
        producer.close();
    }
}
