package dev.once.console.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.console.filter.Filter;
import dev.once.console.host.Host;
import dev.once.console.parked.Remedies;
import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.Partition;
import dev.once.internal.inbox.RunningConsumer;
import dev.once.internal.ledger.LedgerKey;
import dev.once.internal.outbox.Deliveries.KeyRange;
import dev.once.internal.position.Trouble;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What became of the records of an event: applied, parked or discarded. Every lookup uses an index. */
final class EventSteps {
    private static final String CLAIMS = "select * from once.ledger where key between ? and ? limit 20";

    private static final String PARKED = """
            select id, consumer, reason, left(error, 4000) as error, claimed, ledger_key, source, event_id, type, topic,
                   partition, record_offset, substr(record_key, 1, 1000) as key, record_headers,
                   substr(record_value, 1, %d) as value, size, attempts, parked_at,
                   (select min(id) from once.parked_event head where p.reason = 'held' and head.holds
                    and head.consumer = p.consumer and head.key_tag = p.key_tag and head.topic = p.topic) as head
            from once.parked_event p where %%s limit 20
            """.formatted(Contents.SHOWN + 1);

    private static final String CLOSED = "select * from once.closed_record where ledger_key between ? and ? limit 20";
    private static final String FIRST_IF_PARKED =
            "select substr(record_value, 1, %d) from once.parked_event where ledger_key = ? and claimed"
                    .formatted(Contents.SHOWN + 1);
    private static final String ID_OF_ROW =
            "select event_id from once.parked_event where id = ? and ledger_key is not null";

    /** A ledger row. One that was imported, or made by {@code Ledger.once}, has no record. */
    record Claim(
            UUID key,
            String consumer,
            String source,
            String eventId,
            @Nullable String type,
            String status,
            Instant at,
            @Nullable Partition partition,
            long offset) {}

    private record Parked(Step step, @Nullable UUID key, boolean conflict, String value) {}

    private final Host host;

    EventSteps(Host host) {
        this.host = host;
    }

    /** The ledger keys of this id, under any consumer and source. */
    static KeyRange keysOf(String eventId) {
        long half = LedgerKey.of("", "", eventId).getMostSignificantBits();
        return new KeyRange(new UUID(half, 0), new UUID(half, -1));
    }

    List<Claim> claims(KeyRange keys) {
        return host.query(CLAIMS, (row, n) -> claim(row), keys.lowest(), keys.highest());
    }

    List<Step> of(String eventId, List<Claim> claims) {
        KeyRange keys = keysOf(eventId);
        Object[] parameters = {keys.lowest(), keys.highest()};
        List<Step> steps = new ArrayList<>();
        claims.stream()
                .filter(claim -> claim.status.equals("applied"))
                .map(this::applied)
                .forEach(steps::add);
        steps.addAll(host.query(CLOSED, (row, n) -> closed(row), parameters));
        Map<UUID, Step.Labelled> firsts = new HashMap<>();
        for (Parked parked :
                host.query(PARKED.formatted("ledger_key between ? and ?"), (row, n) -> parked(row), parameters)) {
            for (Claim claim : claims) {
                if (parked.conflict && claim.key.equals(parked.key)) {
                    parked.step.contents().add(firsts.computeIfAbsent(claim.key, key -> first(claim)));
                }
            }
            steps.add(parked.step.content(parked.conflict ? "This one" : "Value", parked.value));
        }
        return steps;
    }

    /** Empty if the row is not there, or its record has no usable id. */
    List<String> idOfRow(long row) {
        return host.query(ID_OF_ROW, (found, n) -> found.getString(1), row);
    }

    List<Step> ofRow(long row) {
        return host.query(PARKED.formatted("id = ?"), (found, n) -> parked(found), row).stream()
                .map(parked -> parked.step.content("Value", parked.value))
                .toList();
    }

    private Step.Labelled first(Claim claim) {
        String label = "The first (" + claim.status + ")";
        List<String> parked = host.query(FIRST_IF_PARKED, (row, n) -> Contents.of(row.getBytes(1)), claim.key);
        return new Step.Labelled(label, parked.isEmpty() ? fromKafka(claim) : parked.get(0));
    }

    private String fromKafka(Claim claim) {
        for (RunningConsumer consumer : host.consumers().all()) {
            if (claim.partition != null && consumer.definition().name().equals(claim.consumer)) {
                if (consumer.troubles().stream().anyMatch(trouble -> trouble.kind() == Trouble.Kind.KAFKA)) {
                    return "(Kafka does not answer.)";
                }
                KafkaRecord first = consumer.repairs().history().fetch(claim.partition, claim.offset);
                return first == null ? "(Kafka no longer has this record.)" : Contents.of(first.value());
            }
        }
        return "(It did not come from a topic.)";
    }

    private Step applied(Claim claim) {
        return new Step(
                        claim.at,
                        host.name(),
                        "event",
                        "applied",
                        claim.consumer + " applied " + Objects.requireNonNullElse(claim.type, "the event"))
                .fact("event id", claim.eventId)
                .fact("source", claim.source)
                .fact(
                        "record",
                        claim.partition == null
                                ? null
                                : place(claim.partition.topic(), claim.partition.number(), claim.offset));
    }

    private Parked parked(ResultSet row) throws SQLException {
        String reason = row.getString("reason");
        String consumer = row.getString("consumer");
        byte[] key = row.getBytes("key");
        Step step = new Step(
                        Host.instant(row, "parked_at"),
                        host.name(),
                        "event",
                        reason,
                        consumer + " parked " + Objects.requireNonNullElse(row.getString("type"), "a record"))
                .fact("event id", row.getString("event_id"))
                .fact("source", row.getString("source"))
                .fact("record", place(row))
                .fact("key", key == null ? null : new String(key, UTF_8))
                .fact("headers", Contents.headers(row.getBytes("record_headers")))
                .fact("row", row.getLong("id"))
                .fact("held behind row", row.getObject("head"))
                .fact("attempts", row.getInt("attempts"))
                .fact("error", row.getString("error"))
                .fact("what to do", Remedies.advice(reason))
                .offering(Remedies.links(
                        List.of(reason), Filter.NONE.and("consumer", consumer).and("row", row.getString("id"))));
        return new Parked(
                step,
                row.getObject("ledger_key", UUID.class),
                reason.equals("conflict"),
                Contents.of(row.getBytes("value")));
    }

    private Step closed(ResultSet row) throws SQLException {
        String how = row.getString("how");
        String title = "A record that %s had parked as %s was %s"
                .formatted(row.getString("consumer"), row.getString("reason"), how);
        return new Step(Host.instant(row, "closed_at"), host.name(), "event", how, title)
                .fact("event id", row.getString("event_id"))
                .fact("record", place(row));
    }

    private static Claim claim(ResultSet row) throws SQLException {
        UUID topicId = row.getObject("topic_id", UUID.class);
        return new Claim(
                row.getObject("key", UUID.class),
                row.getString("consumer"),
                row.getString("source"),
                row.getString("event_id"),
                row.getString("type"),
                row.getString("status"),
                Host.instant(row, "processed_at"),
                topicId == null ? null : new Partition(row.getString("topic"), topicId, row.getInt("partition")),
                row.getLong("record_offset"));
    }

    private static String place(ResultSet row) throws SQLException {
        return place(row.getString("topic"), row.getInt("partition"), row.getLong("record_offset"));
    }

    private static String place(String topic, int partition, long offset) {
        return "topic " + topic + ", partition " + partition + ", offset " + offset;
    }
}
