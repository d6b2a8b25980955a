package dev.once.internal.request;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;
import org.springframework.util.unit.DataSize;

/**
 * @param patience how long a request waits for its twin, or for its final answer
 * @param maxWaiting how many requests wait that long at a time; any more wait a tenth of it
 * @param maxBody the largest request body, which is held in memory
 * @param timeout how long a statement of a request's transaction may take, and a pause between two
 * @param pruneInterval the pause between two removals of expired keys
 */
@ConfigurationProperties("once.requests")
record RequestProperties(
        @DefaultValue("2s") Duration patience,
        @DefaultValue("100") int maxWaiting,
        @DefaultValue("1MB") DataSize maxBody,
        @DefaultValue("60s") Duration timeout,
        @DefaultValue("1m") Duration pruneInterval) {

    RequestProperties {
        Assert.isTrue(!patience.isNegative(), "once.requests.patience must not be negative");
        Assert.isTrue(maxWaiting >= 0, "once.requests.max-waiting must not be negative");
        Assert.isTrue(!maxBody.isNegative() && maxBody.toGigabytes() < 1, "once.requests.max-body must be under 1GB");
        Assert.isTrue(
                timeout.toMillis() > 0 && timeout.toDays() < 1,
                "once.requests.timeout must be positive and under a day");
        Assert.isTrue(pruneInterval.toMillis() > 0, "once.requests.prune-interval must be positive");
    }
}
