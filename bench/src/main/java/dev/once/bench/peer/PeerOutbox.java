package dev.once.bench.peer;

import dev.once.shop.consumer.order.Partners;
import dev.once.shop.model.EventType;
import dev.once.shop.model.OrderMessage;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.json.JsonMapper;

/** Writes a peer's messages into the same outbox table as Once's, under time-ordered random ids. */
record PeerOutbox(List<String> destinations) {
    private static final String INSERT = """
            insert into once.outbox (id, created_at, destination, source, type, key, key_hash, data, status)
            values (?, now(), ?, 'consumer', ?, ?, ?, ?, 'pending')
            """;

    private record Row(String destination, String type, String key, String data) {}

    void write(JdbcTemplate jdbc, List<OrderMessage> messages) {
        List<Row> rows = new ArrayList<>();
        for (OrderMessage message : messages) {
            EventType type = EventType.of(message);
            String data = null;
            for (String destination : Partners.DESTINATIONS.getOrDefault(type, List.of())) {
                if (destinations.contains(destination)) {
                    data = data == null ? JsonMapper.shared().writeValueAsString(message) : data;
                    rows.add(new Row(destination, type.typeName(), message.key(), data));
                }
            }
        }
        long time = System.currentTimeMillis() << 16;
        Batches.run(jdbc, INSERT, rows, (insert, row) -> {
            insert.setObject(1, new UUID(time, ThreadLocalRandom.current().nextLong()));
            insert.setString(2, row.destination);
            insert.setString(3, row.type);
            insert.setBytes(4, row.key.getBytes(StandardCharsets.UTF_8));
            insert.setLong(5, row.key.hashCode());
            insert.setString(6, row.data);
        });
    }
}
