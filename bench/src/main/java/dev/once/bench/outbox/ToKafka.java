package dev.once.bench.outbox;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Profile;
import dev.once.bench.Sql;
import dev.once.bench.Workload;
import dev.once.bench.drain.Feed;
import dev.once.bench.drain.ShopTables;
import dev.once.stack.Database;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The outbox to a topic: from the send to Kafka's answer, and the relay alone on a backlog. */
public final class ToKafka implements Workload {
    static final int MESSAGES = 500_000;

    private static final int PER_TRANSACTION = 1000;
    private static final int SLOW_PART = 50;

    /** Opens an outbox on a database, for a topic. */
    interface Opening extends BiFunction<Database, String, Relayer> {}

    @Override
    public String name() {
        return "outbox-kafka";
    }

    @Override
    public void run(Bench bench) throws Exception {
        int count = bench.size(MESSAGES);
        Opening once = once(bench, Map.of());
        Opening poller = (database, topic) -> new Poller(bench.stack(), database, topic, 1);
        Opening pollers = (database, topic) -> new Poller(bench.stack(), database, topic, 2);
        Opening library = (database, topic) -> new Gruelbox(bench.stack(), database, topic);
        bench.compare(
                        name(),
                        Messages.UNIT,
                        live(bench, "once", once, count),
                        live(bench, "poller", poller, count),
                        live(bench, "two-pollers", pollers, count),
                        live(bench, "library", library, count / SLOW_PART))
                .atLeast("once", 2, "poller", "two-pollers", "library")
                .note("Sent in transactions of 1,000. The library, transaction-outbox, sends 2% of the messages.")
                .note("two-pollers and the library keep no order.");
        bench.compare(
                        name() + "-backlog",
                        Messages.UNIT,
                        backlog(bench, "once", once, count),
                        backlog(bench, "poller", poller, count),
                        backlog(bench, "two-pollers", pollers, count))
                .atLeast("once", 2, "poller", "two-pollers");
    }

    static Opening once(Bench bench, Map<String, String> more) {
        return (database, topic) -> {
            Map<String, String> settings = new HashMap<>(more);
            settings.put("spring.kafka.bootstrap-servers", bench.stack().bootstrapServers());
            settings.put("once.destinations." + Messages.DESTINATION + ".topic", topic);
            settings.putAll(bench.options().settings);
            return new Sender(database, settings);
        };
    }

    private static Contender live(Bench bench, String name, Opening opening, int count) {
        return new Contender(name, warmUp -> time(bench, name, ShopTables.create(bench.stack()), opening, 0, count));
    }

    private static Contender backlog(Bench bench, String name, Opening opening, int count) {
        return new Contender(name, warmUp -> time(bench, name, ShopTables.create(bench.stack()), opening, count, 0));
    }

    /** Delivers {@code queued} messages that are there before the clock starts, and {@code sent} that come after. */
    static double time(Bench bench, String name, Database database, Opening opening, int queued, int sent)
            throws Exception {
        String topic = Feed.newTopic();
        bench.stack().createTopic(topic, bench.options().partitions);
        try (var watcher = new KafkaConsumer<>(
                Map.<String, Object>of("bootstrap.servers", bench.stack().bootstrapServers()),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            double rate;
            try (Relayer relayer = opening.apply(database, topic)) {
                Messages.queue(database, Messages.DESTINATION, queued);
                // Lets the compiler finish with the start-up, which it would otherwise do on the clock.
                Thread.sleep(1000);
                try (Profile unused = bench.profile("outbox-" + name + (sent == 0 ? "-backlog" : ""))) {
                    long began = System.nanoTime();
                    relayer.start();
                    for (int from = 0; from < sent; from += PER_TRANSACTION) {
                        relayer.commit(from, Math.min(sent, from + PER_TRANSACTION));
                    }
                    Messages.await(() -> records(watcher, topic) >= queued + sent);
                    rate = Messages.perSecond(queued + sent, began);
                }
            }
            Sql.expect(
                    database, "select count(*) from once.outbox where destination = 'out' and status = 'pending'", 0);
            if (records(watcher, topic) != queued + sent) {
                throw new IllegalStateException("Wrong result: " + name + " sent some messages twice");
            }
            return rate;
        } finally {
            Sql.drop(bench.stack(), database);
        }
    }

    private static long records(KafkaConsumer<?, ?> watcher, String topic) {
        List<TopicPartition> partitions = watcher.partitionsFor(topic).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
        return watcher.endOffsets(partitions).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }
}
