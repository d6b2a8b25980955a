package dev.once.internal.parking;

import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.PackedHeaders;
import dev.once.internal.position.Checkpoints;
import java.sql.ResultSet;
import java.sql.SQLException;

/** A parked record with its bytes. */
public record ParkedRecord(ParkedRow row, KafkaRecord record) {
    static final String COLUMNS = ParkedRow.COLUMNS
            + ", topic, topic_id, partition, record_offset, record_timestamp, record_key, record_value, record_headers, size";

    /** Cuts a query's rows, in order of id, after the one that passes a number of bytes. */
    static String upToBytes(String query, int bytes) {
        return """
                select * from (select *, sum(size) over (order by id) - size as before from (%s) p) p
                where before < %d order by id
                """.formatted(query, bytes);
    }

    static ParkedRecord read(ResultSet row, int number) throws SQLException {
        return new ParkedRecord(
                ParkedRow.read(row),
                new KafkaRecord(
                        Checkpoints.partition(row),
                        row.getLong("record_offset"),
                        row.getLong("record_timestamp"),
                        row.getBytes("record_key"),
                        row.getBytes("record_value"),
                        new PackedHeaders(row.getBytes("record_headers"))));
    }
}
