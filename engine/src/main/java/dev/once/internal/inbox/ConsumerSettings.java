package dev.once.internal.inbox;

import dev.once.internal.envelope.Layout;
import dev.once.internal.envelope.ReadSettings;
import dev.once.internal.position.Start;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.Assert;
import org.springframework.util.unit.DataSize;

/**
 * The settings under {@code once.consumers.NAME}.
 *
 * @param group the Kafka group; by default the consumer's name
 * @param retention how long the ledger keeps an applied event; by default for ever. A bare number is days.
 * @param start where to begin a topic that the group has read and the database knows nothing of
 * @param ignoreTypes event types that are counted and passed over
 * @param fingerprintIgnore data fields, by name or JSON pointer, that may differ between copies of an event
 * @param defaultSource the source of events whose envelope has none
 * @param defaultType the type of events whose envelope has none
 * @param zone the zone of times that have no offset
 * @param envelope where a publisher's own layout keeps id, type, time and data
 * @param concurrency transactions at once on this instance, each with a thread and a connection
 * @param batchSize the most records in one transaction; by default from 10,000 to 40,000, as the heap allows
 * @param timeout how long a statement, or a handler between two statements, may take. A bare number is seconds.
 * @param maxFailures handler failures in a row after which the consumer stops
 * @param maxParked parked records at which the consumer stops
 * @param maxParkedSize parked bytes at which the consumer stops
 */
public record ConsumerSettings(
        @Nullable String group,
        @DurationUnit(ChronoUnit.DAYS) @Nullable Duration retention,
        @Nullable Start start,
        @DefaultValue Set<String> ignoreTypes,
        @DefaultValue List<String> fingerprintIgnore,
        @DefaultValue("") String defaultSource,
        @Nullable String defaultType,
        @Nullable ZoneId zone,
        @DefaultValue Layout envelope,
        @DefaultValue("2") int concurrency,
        @Nullable Integer batchSize,

        @DurationUnit(ChronoUnit.SECONDS) @DefaultValue("30s")
        Duration timeout,

        @DefaultValue("1000") int maxFailures,
        @DefaultValue("1000000") long maxParked,
        @DefaultValue("1GB") DataSize maxParkedSize) {

    public ConsumerSettings {
        Assert.isTrue(group == null || !group.isBlank(), "group must not be empty");
        Assert.isTrue(retention == null || retention.toSeconds() >= 1, "retention must be at least 1s");
        Assert.isTrue(concurrency >= 1, "concurrency must be at least 1");
        Assert.isTrue(batchSize == null || batchSize >= 1, "batch-size must be at least 1");
        Assert.isTrue(timeout.toSeconds() >= 1 && timeout.toHours() <= 24, "timeout must be between 1s and 24h");
        Assert.isTrue(maxFailures >= 1, "max-failures must be at least 1");
        Assert.isTrue(maxParked >= 1, "max-parked must be at least 1");
        Assert.isTrue(maxParkedSize.toBytes() >= 1, "max-parked-size must be at least 1B");
    }

    ReadSettings reading() {
        return new ReadSettings(ignoreTypes, fingerprintIgnore, defaultSource, defaultType, zone, envelope);
    }
}
