package dev.once.testkit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * Shows that a consumer's handlers give the same result however their events arrive.
 *
 * <p>It starts the application on a throwaway PostgreSQL and Kafka, and applies the sample events one at a time. Then it
 * delivers them again and again, each time to the database as it was at first: with duplicates, in other batches, with
 * rollbacks, and with commits whose reply is lost. The application's listeners, consumers and relay are not started,
 * so nothing is sent to a partner.
 */
public final class CrashTest {
    private final Class<?> application;
    private final String consumer;
    private final Map<String, Object> properties = new LinkedHashMap<>();
    private final List<String> statements = new ArrayList<>();
    private final List<Sample> samples = new ArrayList<>();
    private final List<String> queries = new ArrayList<>();
    private long seed = Long.getLong("once.seed", 1);
    private int runs = 8;

    private CrashTest(Class<?> application, String consumer) {
        this.application = application;
        this.consumer = consumer;
    }

    /** Tests the consumer of this name in a Spring Boot application. */
    public static CrashTest of(Class<?> application, String consumer) {
        return new CrashTest(application, consumer);
    }

    /** Overrides one of the application's settings. */
    public CrashTest property(String name, Object value) {
        properties.put(name, value);
        return this;
    }

    /** SQL that fills the tables before the first event, after the application's migrations. */
    public CrashTest given(String sql) {
        statements.add(sql);
        return this;
    }

    /** The next event. Its data is written by the application's JSON mapper, and a string is taken to be JSON. */
    public CrashTest event(@Nullable String key, String type, Object data) {
        samples.add(new Sample(samples.size() + 1, key, type, data));
        return this;
    }

    /**
     * A query for what the handlers write; the order of its rows does not matter. Leave out generated ids and clock
     * times. Outbox messages and parked events are always compared too.
     */
    public CrashTest state(String query) {
        queries.add(query);
        return this;
    }

    /** The seed of the first run, by default the system property {@code once.seed} or 1. Each later run adds one. */
    public CrashTest seed(long first) {
        seed = first;
        return this;
    }

    /** How often to deliver the events with faults; 8 by default. */
    public CrashTest runs(int count) {
        Assert.isTrue(count >= 1, "A crash test needs at least one run");
        runs = count;
        return this;
    }

    /** Throws an {@link AssertionError} with the seed and the rows that differ, if any run differs from the clean one. */
    public void run() {
        Assert.state(
                !samples.isEmpty() && !queries.isEmpty(),
                "A crash test needs at least one event(...) and one state(...)");
        try (Rig rig = new Rig(application, properties, statements)) {
            Courier courier = new Courier(rig, consumer, samples);
            State before = State.read(rig.sql(), queries);
            courier.deliverCleanly();
            State clean = State.read(rig.sql(), queries);
            clean.requireEffectSince(before);
            for (long next = seed; next < seed + runs; next++) {
                rig.reset();
                String story = courier.deliverWithFaults(new Random(next));
                String difference = State.read(rig.sql(), queries).differenceFrom(clean);
                if (!difference.isEmpty()) {
                    throw new AssertionError("""
                            Consumer %s gave another result with seed %d than in a clean run. Repeat it with -Donce.seed=%2$d
                            %s
                            Its transactions, by event number: %s
                            Look for a write outside the transaction, for state in memory, and for a batch handler that \
                            does not see the earlier events of its own batch.""".formatted(consumer, next, difference, story));
                }
            }
        }
    }
}
