package dev.once.bench.peer;

import com.zaxxer.hikari.HikariDataSource;
import dev.once.bench.Bench;
import dev.once.bench.drain.Feed;
import dev.once.bench.drain.FirstPoll;
import dev.once.bench.drain.Reader;
import dev.once.stack.Database;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.BatchMessageListener;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.support.TopicPartitionOffset;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.backoff.FixedBackOff;

/** The container that a {@code @KafkaListener} runs in, around a peer's way of applying a poll. */
public record Peer(Bench bench, int threads, int pollSize, boolean rewritesInserts, Listener listener)
        implements Reader {

    /** Makes what applies and commits the events of one poll. */
    interface Listener extends BiFunction<JdbcTemplate, TransactionTemplate, Consumer<List<PeerEvent>>> {}

    @Override
    public Running start(Database database, Feed feed) {
        int concurrency = Math.min(feed.partitions(), Objects.requireNonNullElse(bench.options().peerThreads, threads));
        HikariDataSource pool = pool(database, concurrency);
        Consumer<List<PeerEvent>> apply =
                listener.apply(new JdbcTemplate(pool), new TransactionTemplate(new JdbcTransactionManager(pool)));
        AtomicLong done = new AtomicLong();

        // Assigned by hand, so that no rebalance falls into the measured time.
        ContainerProperties properties = new ContainerProperties(IntStream.range(0, feed.partitions())
                .mapToObj(partition -> new TopicPartitionOffset(feed.topic(), partition, 0L))
                .toArray(TopicPartitionOffset[]::new));
        properties.setSyncCommits(false);
        properties.setPollTimeout(200);
        properties.setMessageListener((BatchMessageListener<byte[], byte[]>) records -> {
            apply.accept(records.stream().map(PeerEvent::read).toList());
            done.addAndGet(records.size());
        });
        var container = new ConcurrentMessageListenerContainer<>(consumers(), properties);
        container.setConcurrency(concurrency);
        container.setCommonErrorHandler(new DefaultErrorHandler(new FixedBackOff(0, 100)));
        container.start();
        return new Running(done::get, () -> {
            container.stop();
            pool.close();
        });
    }

    private DefaultKafkaConsumerFactory<byte[], byte[]> consumers() {
        int records = Objects.requireNonNullElse(bench.options().peerPoll, pollSize);
        Map<String, Object> settings = Map.of(
                "bootstrap.servers", bench.stack().bootstrapServers(),
                "group.id", UUID.randomUUID().toString(),
                "isolation.level", "read_committed",
                "max.poll.records", records,
                "max.partition.fetch.bytes", Math.max(1 << 20, 200 * records),
                "receive.buffer.bytes", 1 << 20,
                "interceptor.classes", FirstPoll.class.getName());
        return new DefaultKafkaConsumerFactory<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    private HikariDataSource pool(Database database, int size) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(database.url());
        pool.setUsername(database.username());
        pool.setPassword(database.password());
        pool.setMaximumPoolSize(size);
        pool.addDataSourceProperty("reWriteBatchedInserts", Boolean.toString(rewritesInserts));
        // The tables start empty, and no peer is to suffer from a plan made for that, or from planning again.
        pool.addDataSourceProperty("options", "-c enable_seqscan=off -c jit=off -c plan_cache_mode=force_generic_plan");
        return pool;
    }
}
