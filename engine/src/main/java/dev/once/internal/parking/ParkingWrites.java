package dev.once.internal.parking;

import static dev.once.internal.database.SqlArrays.longs;
import static dev.once.internal.database.SqlArrays.texts;
import static dev.once.internal.database.SqlArrays.uuids;

import dev.once.BulkInsert;
import dev.once.internal.database.Text;
import dev.once.internal.envelope.Envelope;
import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.KeyTag;
import dev.once.internal.envelope.Reading;
import dev.once.internal.ledger.Identity;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** Changes a consumer's parked records. The caller holds the checkpoints of their partitions. */
public final class ParkingWrites {
    private static final int MAX_ERROR_LENGTH = 2_000;

    private static final String COLUMNS = "consumer, reason, error, holds, claimed, ledger_key, fingerprint, source,"
            + " event_id, type, topic, topic_id, partition, record_offset, record_timestamp, record_key, record_value,"
            + " record_headers, key_tag, size";
    private static final BulkInsert PARK = BulkInsert.into("once.parked_event", COLUMNS.split(", "));
    private static final BulkInsert PARK_IN_PLACE =
            BulkInsert.into("once.parked_event", ("id, " + COLUMNS).split(", "));

    // The longer an event has waited, the less often the timer tries it: from each second to each minute.
    private static final String KEEP = """
            update once.parked_event p
            set reason = n.reason, error = n.error, holds = n.holds > 0, claimed = n.claimed > 0, ledger_key = n.ledger_key,
                fingerprint = n.fingerprint, source = n.source, event_id = n.event_id, type = n.type, attempts = attempts + 1,
                due_at = now() + greatest(interval '1 second', least(interval '1 minute', (now() - parked_at) / 4))
            from unnest(?::bigint[], ?::text[], ?::text[], ?::bigint[], ?::bigint[], ?::uuid[], ?::bigint[], ?::text[], ?::text[], ?::text[])
                n(id, reason, error, holds, claimed, ledger_key, fingerprint, source, event_id, type)
            where p.id = n.id
            """;

    private static final String REMOVE = "delete from once.parked_event where id = any((select ?::bigint[])::bigint[])";

    private static final String DOUBT_ALL = "update once.parked_event set in_doubt = true where not in_doubt";

    private static final String CLOSE = """
            with closed as (delete from once.parked_event where id = any(?) returning *)
            insert into once.closed_record
                (consumer, topic, topic_id, partition, record_offset, how, reason, claimed, ledger_key, event_id)
            select consumer, topic, topic_id, partition, record_offset, ?, reason, claimed, ledger_key, event_id from closed
            """;

    /**
     * A record, and why it is parked.
     *
     * @param id its row, or the row whose place it takes; unused for a new one
     */
    public record Verdict(
            long id, KafkaRecord record, Reading reading, Reason reason, String error, boolean holds, boolean claimed) {

        @Nullable
        UUID ledgerKey() {
            Identity identity = reading.identity();
            return identity == null ? null : identity.key();
        }

        @Nullable
        String part(Function<Identity, String> part) {
            Identity identity = reading.identity();
            return identity == null ? null : part.apply(identity);
        }

        long fingerprint() {
            Envelope envelope = reading.envelope();
            return envelope == null ? 0 : envelope.fingerprint();
        }

        @Nullable
        String type() {
            Envelope envelope = reading.envelope();
            return envelope == null ? null : envelope.type();
        }

        String storableError() {
            return Text.excerpt(error, MAX_ERROR_LENGTH);
        }
    }

    private final JdbcTemplate jdbc;
    private final String consumer;

    public ParkingWrites(JdbcTemplate jdbc, String consumer) {
        this.jdbc = jdbc;
        this.consumer = consumer;
    }

    /** Parks records behind those that are there, in this order. */
    public void park(List<Verdict> verdicts) {
        PARK.run(jdbc, verdicts, this::write);
    }

    /** Parks corrected records where their malformed forerunners stood. */
    public void parkInPlace(List<Verdict> verdicts) {
        PARK_IN_PLACE.run(jdbc, verdicts, (row, verdict) -> write(row.bigint(verdict.id()), verdict));
    }

    /** Records another attempt at rows that stay parked. */
    public void keep(List<Verdict> verdicts) {
        if (verdicts.isEmpty()) {
            return;
        }
        jdbc.update(
                KEEP,
                longs(verdicts, Verdict::id),
                texts(verdicts, verdict -> verdict.reason().label()),
                texts(verdicts, Verdict::storableError),
                longs(verdicts, verdict -> verdict.holds() ? 1 : 0),
                longs(verdicts, verdict -> verdict.claimed() ? 1 : 0),
                uuids(verdicts, Verdict::ledgerKey),
                longs(verdicts, Verdict::fingerprint),
                texts(verdicts, verdict -> verdict.part(Identity::source)),
                texts(verdicts, verdict -> verdict.part(Identity::id)),
                texts(verdicts, Verdict::type));
    }

    /** Removes rows whose records have had their effect, or need none. */
    public void remove(Collection<Long> ids) {
        if (!ids.isEmpty()) {
            jdbc.update(REMOVE, (Object) longs(ids));
        }
    }

    /** A restore takes back the history of every consumer, so this marks the rows of all. */
    public void doubtAll() {
        jdbc.update(DOUBT_ALL);
    }

    public void closeAsCorrected(Collection<Long> ids) {
        if (!ids.isEmpty()) {
            jdbc.update(CLOSE, longs(ids), "corrected");
        }
    }

    /** Returns how many were still open. */
    public int discard(Collection<Long> ids) {
        return jdbc.update(CLOSE, longs(ids), "discarded");
    }

    private void write(BulkInsert.Row row, Verdict verdict) {
        KafkaRecord record = verdict.record();
        row.text(consumer)
                .text(verdict.reason().label())
                .text(verdict.storableError())
                .bool(verdict.holds())
                .bool(verdict.claimed())
                .uuid(verdict.ledgerKey())
                .bigint(verdict.fingerprint())
                .text(verdict.part(Identity::source))
                .text(verdict.part(Identity::id))
                .text(verdict.type())
                .text(record.partition().topic())
                .uuid(record.partition().topicId())
                .integer(record.partition().number())
                .bigint(record.offset())
                .bigint(record.timestamp())
                .bytea(record.key())
                .bytea(record.value())
                .bytea(record.headers().bytes())
                .bytea(KeyTag.bytesOf(record.key()))
                .integer(record.size());
    }
}
