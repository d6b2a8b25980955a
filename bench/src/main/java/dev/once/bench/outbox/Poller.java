package dev.once.bench.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import dev.once.bench.drain.Feed;
import dev.once.stack.Database;
import dev.once.stack.Stack;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.kafka.KafkaException;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.json.JsonMapper;

/**
 * A tuned {@code SKIP LOCKED} poller on Once's own table: one statement takes a batch, which streams to the producer, and
 * the transaction commits once Kafka has all of it. With more than one thread it keeps no order.
 */
final class Poller implements Relayer {
    private static final String TAKE = """
            with taken as (
                delete from once.outbox where id = any(array(
                    select id from once.outbox where destination = '%s' and status = 'pending'
                    order by position limit 5000 for update skip locked))
                returning position, id, created_at, key, data)
            select id, created_at, key, data from taken order by position
            """.formatted(Messages.DESTINATION);
    private static final String INSERT = """
            insert into once.outbox (id, created_at, destination, source, type, key, key_hash, data, status)
            values (?, now(), '%s', '%s', '%s', ?, ?, ?, 'pending')
            """.formatted(Messages.DESTINATION, Messages.SOURCE, Messages.TYPE);

    private final HikariDataSource pool;
    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;
    private final KafkaProducer<byte[], byte[]> producer;
    private final String topic;
    private final int threads;
    private final List<CompletableFuture<Void>> running = new ArrayList<>();
    private volatile boolean closed;

    Poller(Stack stack, Database database, String topic, int threads) {
        this.topic = topic;
        this.threads = threads;
        pool = pool(database, threads + 1);
        jdbc = new JdbcTemplate(pool);
        transaction = new TransactionTemplate(new JdbcTransactionManager(pool));
        producer = Feed.producer(stack, 5);
    }

    static HikariDataSource pool(Database database, int size) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(database.url() + "?reWriteBatchedInserts=true");
        pool.setUsername(database.username());
        pool.setPassword(database.password());
        pool.setMaximumPoolSize(size);
        pool.setConnectionInitSql("set enable_seqscan = off; set enable_bitmapscan = off; set jit = off");
        return pool;
    }

    @Override
    public void start() {
        for (int i = 0; i < threads; i++) {
            running.add(CompletableFuture.runAsync(this::poll, work -> new Thread(work, "poller").start()));
        }
    }

    private void poll() {
        while (!closed) {
            if (Boolean.FALSE.equals(transaction.execute(status -> relay()))) {
                LockSupport.parkNanos(10_000_000);
            }
        }
    }

    private boolean relay() {
        List<Future<?>> answers = jdbc.query(
                TAKE,
                (row, i) -> producer.send(Messages.record(
                        topic,
                        row.getString(1),
                        row.getObject(2, OffsetDateTime.class).toInstant().toString(),
                        row.getBytes(3),
                        row.getBytes(4))));
        producer.flush();
        answers.forEach(Poller::await);
        return !answers.isEmpty();
    }

    static void await(Future<?> answer) {
        try {
            answer.get();
        } catch (ExecutionException | InterruptedException e) {
            throw new KafkaException("A peer could not produce", e);
        }
    }

    @Override
    public void commit(int from, int to) {
        long time = System.currentTimeMillis() << 16;
        List<Integer> numbers = IntStream.range(from, to).boxed().toList();
        transaction.executeWithoutResult(status -> jdbc.batchUpdate(INSERT, numbers, numbers.size(), (insert, n) -> {
            String key = Messages.key(n);
            insert.setObject(1, new UUID(time, ThreadLocalRandom.current().nextLong()));
            insert.setBytes(2, key.getBytes(UTF_8));
            insert.setLong(3, key.hashCode());
            insert.setString(4, JsonMapper.shared().writeValueAsString(Messages.data(n)));
        }));
    }

    @Override
    public void close() {
        closed = true;
        running.forEach(CompletableFuture::join);
        producer.close();
        pool.close();
    }
}
