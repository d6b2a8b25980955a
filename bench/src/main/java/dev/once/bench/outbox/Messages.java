package dev.once.bench.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.bench.Sql;
import dev.once.stack.Database;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Numbered messages of about 100 bytes, four to a key. */
final class Messages {
    static final String SOURCE = "consumer";
    static final String DESTINATION = "out";
    static final String TYPE = "voucher.booked";
    static final int PER_TRANSACTION = 1000;
    static final String UNIT = "messages/s";

    private static final Duration PATIENCE = Duration.ofMinutes(15);
    private static final int KEYS_AT_A_TIME = 1000;

    // The same keys and data as below, made where it is quickest.
    private static final String QUEUE = """
            insert into once.outbox (id, created_at, destination, source, type, key, key_hash, data, status)
            select gen_random_uuid(), now(), ?, ?, ?, convert_to(key, 'utf8'), hashtextextended(key, 0),
                   '{"orderId":"' || key || '","kind":"payment","amount":' || n || ',"bookedAt":"2027-01-02T09:00:00Z"}',
                   'pending'
            from generate_series(0, ? - 1) n, concat('order-', n / (4 * %1$d) * %1$d + n %% %1$d) key
            """.formatted(KEYS_AT_A_TIME);

    record Voucher(String orderId, String kind, long amount, String bookedAt) {}

    private Messages() {}

    static String key(int n) {
        return "order-" + (n / (4 * KEYS_AT_A_TIME) * KEYS_AT_A_TIME + n % KEYS_AT_A_TIME);
    }

    static Voucher data(int n) {
        return new Voucher(key(n), "payment", n, "2027-01-02T09:00:00Z");
    }

    /** Leaves the backlog that a transaction for each message would. */
    static void queue(Database database, String destination, int count) {
        Sql.on(database).update(QUEUE, destination, SOURCE, TYPE, count);
        settle(database);
    }

    /** Leaves a backlog as autovacuum would after a while. */
    static void settle(Database database) {
        Sql.on(database).execute("vacuum analyze once.outbox");
        Sql.on(database).execute("checkpoint");
    }

    /** The binary CloudEvent that a peer produces. */
    static ProducerRecord<byte[], byte[]> record(String topic, String id, String time, byte[] key, byte[] data) {
        var record = new ProducerRecord<>(topic, key, data);
        record.headers()
                .add("ce_specversion", "1.0".getBytes(UTF_8))
                .add("content-type", "application/json".getBytes(UTF_8))
                .add("ce_id", id.getBytes(UTF_8))
                .add("ce_source", SOURCE.getBytes(UTF_8))
                .add("ce_type", TYPE.getBytes(UTF_8))
                .add("ce_time", time.getBytes(UTF_8));
        return record;
    }

    static void await(BooleanSupplier done) throws InterruptedException {
        long began = System.nanoTime();
        while (!done.getAsBoolean()) {
            if (System.nanoTime() - began > PATIENCE.toNanos()) {
                throw new IllegalStateException("The messages did not all arrive");
            }
            Thread.sleep(20);
        }
    }

    static double perSecond(int count, long beganNanos) {
        return count / ((System.nanoTime() - beganNanos) / 1e9);
    }
}
