package dev.once.bench.outbox;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Profile;
import dev.once.bench.Sql;
import dev.once.bench.WarmUp;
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

    private static final int SLOW_PART = 50;

    /** Opens an outbox on a database, for a topic. */
    interface Opening extends BiFunction<Database, String, Relayer> {}

    /** So many messages, so many in a transaction, either before the relay starts or while it runs. */
    record Load(int count, int perTransaction, boolean backlog) {}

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
        Load live = new Load(count, Messages.PER_TRANSACTION, false);
        Load fewer = new Load(count / SLOW_PART, Messages.PER_TRANSACTION, false);
        bench.compare(
                        name(),
                        Messages.UNIT,
                        by(bench, "once", once, live),
                        by(bench, "poller", poller, live),
                        by(bench, "two-pollers", pollers, live),
                        by(bench, "library", library, fewer))
                .atLeast("once", 2, "poller", "two-pollers", "library")
                .note("Sent in transactions of 1,000. The library, transaction-outbox, sends 2% of the messages.")
                .note("two-pollers and the library keep no order.");
        Load backlog = new Load(count, Messages.PER_TRANSACTION, true);
        bench.compare(
                        name() + "-backlog",
                        Messages.UNIT,
                        by(bench, "once", once, backlog),
                        by(bench, "poller", poller, backlog),
                        by(bench, "two-pollers", pollers, backlog))
                .atLeast("once", 2, "poller", "two-pollers");
        Load singles = new Load(count / SLOW_PART, 1, false);
        bench.compare(
                        name() + "-singles",
                        Messages.UNIT,
                        by(bench, "once", once, singles),
                        by(bench, "poller", poller, singles))
                .atLeast("once", 1, "poller")
                .note(
                        "One thread sends 2% of the messages, each in a transaction of its own. Its commits set the pace.");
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

    private static Contender by(Bench bench, String name, Opening opening, Load load) {
        return WarmUp.repeating(name, 4, () -> time(bench, name, ShopTables.create(bench.stack()), opening, load));
    }

    static double time(Bench bench, String name, Database database, Opening opening, Load load) throws Exception {
        String topic = Feed.newTopic();
        bench.stack().createTopic(topic, bench.options().partitions);
        try (var watcher = new KafkaConsumer<>(
                Map.<String, Object>of("bootstrap.servers", bench.stack().bootstrapServers()),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            double rate;
            try (Relayer relayer = opening.apply(database, topic)) {
                if (load.backlog) {
                    relayer.commitAll(load.count, load.perTransaction);
                    Messages.settle(database);
                } else {
                    Sql.on(database).execute("checkpoint");
                }
                // Lets the compiler finish with the start-up, which it would otherwise do on the clock.
                Thread.sleep(1000);
                try (Profile unused = bench.profile(
                        "outbox-" + name + "-" + load.perTransaction + (load.backlog ? "-backlog" : ""))) {
                    long began = System.nanoTime();
                    relayer.start();
                    relayer.commitAll(load.backlog ? 0 : load.count, load.perTransaction);
                    Messages.await(() -> records(watcher, topic) >= load.count);
                    rate = Messages.perSecond(load.count, began);
                }
            }
            Sql.expect(
                    database, "select count(*) from once.outbox where destination = 'out' and status = 'pending'", 0);
            if (records(watcher, topic) != load.count) {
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
