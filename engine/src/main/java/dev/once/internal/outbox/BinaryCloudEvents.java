package dev.once.internal.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;

/** Writes messages in the binary mode of CloudEvents' Kafka binding. */
final class BinaryCloudEvents {
    private final String topic;
    private final List<Header> constant = new ArrayList<>();
    private long second = Long.MIN_VALUE;
    private String upToFraction = "";

    BinaryCloudEvents(Route.Topic route) {
        topic = route.topic();
        constant.add(header("ce_specversion", "1.0"));
        constant.add(header("content-type", "application/json"));
        route.headers().forEach((name, value) -> constant.add(header(name, value)));
    }

    /** The record's timestamp is left to the producer, so that a backlog does not arrive already past its retention. */
    ProducerRecord<byte[], byte[]> record(StoredMessage message) {
        var record = new ProducerRecord<>(topic, null, null, message.key(), message.data(), constant);
        Headers headers = record.headers()
                .add(header("ce_id", message.id().toString()))
                .add(header("ce_source", message.source()))
                .add(header("ce_type", message.type()))
                .add(header("ce_time", timestamp(message.time())));
        TraceContext trace = message.trace();
        if (trace != null) {
            trace.addTo((name, value) -> headers.add(header(name, value)));
        }
        return record;
    }

    /** The size of the parts that differ from one record to the next. */
    static int varyingSize(StoredMessage message) {
        byte[] key = message.key();
        TraceContext trace = message.trace();
        return message.data().length
                + message.type().length()
                + (key == null ? 0 : key.length)
                + (trace == null ? 0 : trace.length());
    }

    // Formatting a date costs as much as the rest of a record, and a batch spans few seconds.
    private String timestamp(Instant time) {
        if (time.getEpochSecond() != second) {
            second = time.getEpochSecond();
            upToFraction = Instant.ofEpochSecond(second).toString().replace('Z', '.');
        }
        return upToFraction
                + Integer.toString(1_000_000 + time.getNano() / 1000).substring(1) + "Z";
    }

    private static Header header(String name, String value) {
        return new RecordHeader(name, value.getBytes(UTF_8));
    }
}
