package dev.once.bench.soak;

import dev.once.bench.Sql;
import dev.once.cli.demo.ShopModel;
import dev.once.shop.model.EventType;
import dev.once.shop.model.Topics;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.springframework.jdbc.core.JdbcTemplate;

/** The end of the soak run: compares the tables with the model, and accounts for each record and message. */
final class Audit {
    private final Rig rig;
    private final Traffic traffic;
    private final PrintWriter out;
    private final List<String> problems = new ArrayList<>();

    Audit(Rig rig, Traffic traffic, PrintWriter out) {
        this.rig = rig;
        this.traffic = traffic;
        this.out = out;
    }

    List<String> problems() throws SQLException {
        records();
        results();
        JdbcTemplate jdbc = Sql.on(rig.database);
        for (Recipient recipient : List.of(rig.erp, rig.settlement)) {
            out.println(recipient.summary(jdbc));
            problems.addAll(recipient.problems(jdbc));
        }
        return problems;
    }

    private void records() throws SQLException {
        ShopModel model = new ShopModel();
        long events = 0;
        for (var all = traffic.events().iterator(); all.hasNext(); ) {
            var event = all.next();
            model.apply(event);
            events += event.duplicate() ? 0 : 1;
        }
        try (Connection connection = rig.database.connect()) {
            problems.addAll(model.differences(connection));
        }
        expect("records behind the checkpoints", rig.committed(), traffic.published());
        expect("events in the ledger", count("once.processed_event"), events);
        expect("malformed records", count("once.parked_event where reason = 'malformed'"), traffic.malformed());
        expect("other parked events", count("once.parked_event where reason <> 'malformed'"), model.parked());
        out.printf(
                "%,d records: %,d applied, %,d duplicates, %,d malformed, %,d waiting for their order%n",
                traffic.published(),
                events - model.parked(),
                traffic.published() - events - traffic.malformed(),
                traffic.malformed(),
                model.parked());
    }

    /** A topic may get a message again, but only under its first id. */
    private void results() {
        Set<String> ids = new HashSet<>();
        Set<String> orders = new HashSet<>();
        List<TopicPartition> partitions = IntStream.range(0, Rig.PARTITIONS)
                .mapToObj(partition -> new TopicPartition(Topics.ORDER_RESULTS, partition))
                .toList();
        Map<String, Object> settings = Map.of("bootstrap.servers", rig.stack.bootstrapServers());
        try (var reader = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            reader.assign(partitions);
            reader.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = reader.endOffsets(partitions);
            while (ends.entrySet().stream().anyMatch(end -> reader.position(end.getKey()) < end.getValue())) {
                for (ConsumerRecord<String, String> record : reader.poll(Duration.ofMillis(200))) {
                    if (!header(record, "ce_type").equals(EventType.REFUND_DUE.typeName())) {
                        ids.add(header(record, "ce_id"));
                        orders.add(record.key());
                    }
                }
            }
        }
        long placed = count("orders");
        expect("orders with a verdict on " + Topics.ORDER_RESULTS, orders.size(), placed);
        expect("ids of verdicts on " + Topics.ORDER_RESULTS, ids.size(), placed);
        out.printf("%s: %,d verdicts for %,d orders%n", Topics.ORDER_RESULTS, ids.size(), placed);
    }

    private static String header(ConsumerRecord<?, ?> record, String name) {
        return new String(record.headers().lastHeader(name).value(), StandardCharsets.UTF_8);
    }

    private long count(String rows) {
        return Sql.number(rig.database, "select count(*) from " + rows);
    }

    private void expect(String what, long found, long expected) {
        if (found != expected) {
            problems.add("%,d %s, and not %,d".formatted(found, what, expected));
        }
    }
}
