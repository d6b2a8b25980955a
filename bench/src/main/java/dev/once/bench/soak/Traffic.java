package dev.once.bench.soak;

import dev.once.bench.drain.Feed;
import dev.once.cli.demo.SampleEvent;
import dev.once.cli.demo.SampleEvents;
import dev.once.shop.model.StockReceived;
import dev.once.shop.model.Topics;
import dev.once.stack.Stack;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;

/**
 * Likes, orders and stock with duplicates, early events and malformed records. The last products are never stocked and
 * the others never run out, so the right result does not depend on how the partitions interleave.
 */
final class Traffic implements AutoCloseable {
    private static final int PRODUCTS = 5_000;
    private static final int STOCKED = 4_900;
    private static final long AMPLE = 1_000_000_000;
    private static final int MALFORMED_EVERY = 2_000;

    private final long seed;
    private final KafkaProducer<byte[], byte[]> producer;
    private final AtomicLong published = new AtomicLong();
    private final AtomicLong mixed = new AtomicLong();
    private final AtomicReference<Exception> failure = new AtomicReference<>();
    private CompletableFuture<?> publishing = CompletableFuture.completedFuture(true);
    private volatile boolean stopped;

    Traffic(Stack stack, long seed) {
        this.seed = seed;
        this.producer = Feed.producer(stack, 10);
    }

    void publishOpeningStock() {
        stock(0, AMPLE).forEach(event -> send(event.type().topic(), Feed.Entry.of(event)));
    }

    void start(int recordsASecond) {
        publishing = CompletableFuture.runAsync(() -> publish(recordsASecond), task -> new Thread(task).start());
    }

    /** Returns once the broker has every record. */
    void stop() {
        stopped = true;
        publishing.join();
        producer.flush();
        if (failure.get() != null) {
            throw new IllegalStateException("A record could not be published", failure.get());
        }
    }

    long published() {
        return published.get();
    }

    long malformed() {
        return mixed.get() / MALFORMED_EVERY;
    }

    /** The sound records that were published, made again from the seed. */
    Stream<SampleEvent> events() {
        return Stream.concat(stock(0, AMPLE), mix().limit(mixed.get()));
    }

    private void publish(int recordsASecond) {
        long began = System.nanoTime();
        for (Iterator<SampleEvent> events = mix().iterator(); !stopped; ) {
            SampleEvent event = events.next();
            send(event.type().topic(), Feed.Entry.of(event));
            long sent = mixed.incrementAndGet();
            if (sent % MALFORMED_EVERY == 0) {
                byte[] cutOff = ("{\"eventId\":\"cut-" + sent).getBytes(StandardCharsets.UTF_8);
                send(Topics.LIKES, new Feed.Entry(event.data().key(), cutOff, List.of()));
            }
            if (sent % 50 == 0) {
                LockSupport.parkNanos(began + sent * 1_000_000_000 / recordsASecond - System.nanoTime());
            }
        }
    }

    private void send(String topic, Feed.Entry entry) {
        var unused = producer.send(entry.to(topic), (sent, e) -> failure.compareAndSet(null, e));
        published.incrementAndGet();
    }

    private Stream<SampleEvent> mix() {
        SplittableRandom random = new SplittableRandom(seed);
        Iterator<SampleEvent> likes = samples(0).likes(Long.MAX_VALUE).iterator();
        Iterator<SampleEvent> orders = samples(0).orders(Long.MAX_VALUE).iterator();
        Iterator<SampleEvent> stock = LongStream.range(1, Long.MAX_VALUE)
                .boxed()
                .flatMap(round -> stock(round, round))
                .iterator();
        return Stream.generate(() -> {
            int pick = random.nextInt(100);
            return pick < 6 ? orders.next() : pick < 20 ? stock.next() : likes.next();
        });
    }

    private Stream<SampleEvent> stock(long round, long units) {
        return samples(round)
                .stock(units)
                .filter(event -> event.data() instanceof StockReceived goods && goods.productId() <= STOCKED);
    }

    private SampleEvents samples(long round) {
        return SampleEvents.seeded(seed + (round << 32))
                .withSize(PRODUCTS, 100_000)
                .withEarly(0.02);
    }

    @Override
    public void close() {
        stopped = true;
        producer.close(Duration.ZERO);
    }
}
