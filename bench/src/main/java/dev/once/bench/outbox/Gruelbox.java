package dev.once.bench.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.gruelbox.transactionoutbox.Dialect;
import com.gruelbox.transactionoutbox.Instantiator;
import com.gruelbox.transactionoutbox.Persistor;
import com.gruelbox.transactionoutbox.Submitter;
import com.gruelbox.transactionoutbox.TransactionManager;
import com.gruelbox.transactionoutbox.TransactionOutbox;
import com.zaxxer.hikari.HikariDataSource;
import dev.once.bench.drain.Feed;
import dev.once.stack.Database;
import dev.once.stack.Stack;
import java.time.Clock;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import tools.jackson.databind.json.JsonMapper;

/** The transaction-outbox library, which runs each call in a transaction of its own straight after the commit. */
public final class Gruelbox implements Relayer {
    private static final int THREADS = 32;

    /** The call that the library stores and makes. */
    public interface Publisher {
        void publish(String id, String time, String key, String data);
    }

    private final HikariDataSource pool;
    private final KafkaProducer<byte[], byte[]> producer;
    private final ExecutorService workers = Executors.newFixedThreadPool(THREADS);
    private final TransactionManager transactions;
    private final Publisher scheduled;

    Gruelbox(Stack stack, Database database, String topic) {
        pool = Poller.pool(database, THREADS + 1);
        KafkaProducer<byte[], byte[]> kafka = Feed.producer(stack, 0);
        producer = kafka;
        Publisher publisher = (id, time, key, data) ->
                Poller.await(kafka.send(Messages.record(topic, id, time, key.getBytes(UTF_8), data.getBytes(UTF_8))));
        transactions = TransactionManager.fromDataSource(pool);
        scheduled = TransactionOutbox.builder()
                .transactionManager(transactions)
                .persistor(Persistor.forDialect(Dialect.POSTGRESQL_9))
                .instantiator(Instantiator.using(type -> publisher))
                .submitter(Submitter.withExecutor(workers))
                .clockProvider(Clock::systemUTC)
                .serializeMdc(false)
                .build()
                .schedule(Publisher.class);
    }

    @Override
    public void start() {
        // Its background flush only retries, and nothing fails here.
    }

    @Override
    public void commit(int from, int to) {
        transactions.inTransaction(() -> {
            for (int n = from; n < to; n++) {
                scheduled.publish(
                        UUID.randomUUID().toString(),
                        Instant.now().toString(),
                        Messages.key(n),
                        JsonMapper.shared().writeValueAsString(Messages.data(n)));
            }
        });
    }

    @Override
    public void close() {
        workers.shutdown();
        try {
            workers.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        producer.close();
        pool.close();
    }
}
