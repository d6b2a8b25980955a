package dev.once.testkit;

import dev.once.internal.batch.Applier;
import dev.once.internal.batch.Item;
import dev.once.internal.batch.Setback;
import dev.once.internal.database.Database;
import dev.once.internal.definition.ConsumerDefinition;
import dev.once.internal.envelope.Partition;
import dev.once.internal.inbox.Consumers;
import dev.once.internal.inbox.RunningConsumer;
import dev.once.internal.parking.Reason;
import dev.once.internal.parking.Selection;
import dev.once.internal.position.Checkpoints;
import dev.once.internal.position.Position;
import dev.once.internal.repair.Progress;
import dev.once.internal.repair.Redriver;
import dev.once.stack.FaultProxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.UUID;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import tools.jackson.databind.json.JsonMapper;

/** Hands the samples to the engine's own batch path, as a poll would, but in batches and with faults of its choosing. */
final class Courier {
    private static final int ATTEMPTS = 10;
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private enum Fault {
        NONE(""),
        ROLLBACK(" after a rollback"),
        LOST_REPLY(" with the commit's reply lost");

        final String story;

        Fault(String story) {
            this.story = story;
        }
    }

    private final Rig rig;
    private final List<Sample> samples;
    private final Database database;
    private final JsonMapper mapper;
    private final Partition partition;
    private final Checkpoints checkpoints;
    private final Applier applier;
    private final Redriver redriver;
    private final Instant start = Instant.now();
    private boolean rollsBack;
    private long offset;

    Courier(Rig rig, String name, List<Sample> samples) {
        this.rig = rig;
        this.samples = samples;
        RunningConsumer consumer = rig.application().getBean(Consumers.class).named(name);
        database = rig.application().getBean(Database.class);
        mapper = rig.application().getBeanProvider(JsonMapper.class).getIfUnique(JsonMapper::shared);
        partition = new Partition(consumer.definition().topics().get(0), UUID.randomUUID(), 0);
        checkpoints = new Checkpoints(database.jdbc(), name);
        applier = new Applier(
                withRollbacks(consumer.definition()),
                consumer.reader(),
                database,
                10_000,
                TIMEOUT,
                (size, result, nanos) -> {});
        redriver = new Redriver(name, applier, database);
    }

    void deliverCleanly() {
        begin();
        samples.forEach(sample -> deliver(List.of(sample), Fault.NONE));
        finish();
    }

    /** Returns what it did. */
    String deliverWithFaults(Random random) {
        List<Sample> stream = new ArrayList<>();
        for (int i = 0; i < samples.size(); i++) {
            stream.add(samples.get(i));
            while (random.nextInt(3) == 0) {
                stream.add(samples.get(random.nextInt(i + 1)));
            }
        }
        stream.add(samples.get(random.nextInt(samples.size())));

        begin();
        StringJoiner story = new StringJoiner(", ");
        int longest = random.nextBoolean() ? 3 : 2 * stream.size();
        for (int from = 0; from < stream.size(); ) {
            List<Sample> batch = stream.subList(from, Math.min(stream.size(), from + 1 + random.nextInt(longest)));
            // The first batch always has a new event, so in every run a fault surely strikes a handler's work.
            Fault fault = Fault.values()[from == 0 ? 1 + random.nextInt(2) : random.nextInt(3)];
            boolean struck = deliver(batch, fault);
            story.add(batch.stream().map(Sample::number).toList() + (struck ? fault.story : ""));
            from += batch.size();
        }
        finish();
        return story.toString();
    }

    private void begin() {
        offset = 0;
        database.run(() -> checkpoints.create(List.of(new Position(partition, 0, null))));
    }

    /** Returns whether the batch had to be delivered again. */
    private boolean deliver(List<Sample> batch, Fault fault) {
        List<Item> items = new ArrayList<>();
        for (Sample sample : batch) {
            items.add(Item.live(sample.toRecord(partition, offset, start, mapper), offset++, null));
        }
        rollsBack = fault == Fault.ROLLBACK;
        rig.proxy().set(fault == Fault.LOST_REPLY ? FaultProxy.Trap.CUT_AT_COMMIT : null);
        for (int attempt = 1; ; attempt++) {
            try {
                applier.apply(items, false, (committed, result) -> {});
                return attempt > 1;
            } catch (Setback setback) {
                if (attempt == ATTEMPTS) {
                    throw new AssertionError(
                            "The handler keeps failing in a way that would be retried for ever", setback.getCause());
                }
            } finally {
                rollsBack = false;
                rig.proxy().set(null);
            }
        }
    }

    /** Does the timer's work, for events that wait for one of another key. */
    private void finish() {
        Selection waiting = Selection.ALL.reason(Reason.WAITING);
        long applied;
        do {
            applied = redriver.redrive(waiting, true, Progress.NONE).applied();
        } while (applied > 0);
    }

    /** The same consumer, whose transaction fails on request once its handler has done all its work. */
    private ConsumerDefinition withRollbacks(ConsumerDefinition consumer) {
        return consumer.withHandler(events -> {
            if (rollsBack) {
                TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void beforeCommit(boolean readOnly) {
                        throw new TransientDataAccessResourceException("The crash test rolls this transaction back");
                    }
                });
            }
            return consumer.handler().load(events);
        });
    }
}
