package dev.once.cli.publish;

/**
 * A record that is ready for Kafka.
 *
 * @param cloudEvent whether the value is a structured CloudEvent, and not plain JSON
 */
@SuppressWarnings("ArrayRecordComponent")
public record Outgoing(String topic, String key, byte[] value, boolean cloudEvent) {}
