package dev.once.internal.repair;

import dev.once.internal.batch.Projector;
import dev.once.internal.batch.Tally;
import dev.once.internal.database.Database;
import dev.once.internal.definition.ConsumerDefinition;
import dev.once.internal.envelope.Partition;
import dev.once.internal.envelope.RecordReader;
import dev.once.internal.position.Checkpoint;
import dev.once.internal.position.Checkpoints;
import dev.once.internal.position.ConsumerLock;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds a projection afresh beside the live one, from the consumer's topics. Until the swap, nothing live changes. */
public final class Rebuilder {
    private static final Duration WHOLE_TABLES = Duration.ofHours(1);

    // One statement, so one snapshot: the tables, the checkpoints and the ledger's count agree.
    private static final String GOAL = """
            select topic, topic_id, partition, next_offset,
                   (select count(*) from once.processed_event where origin in (select id from once.origin where consumer = ?))
                   - (select count(*) from once.parked_event where consumer = ? and claimed)
                   - (select count(*) from once.closed_record where consumer = ? and claimed) as applied
            from once.checkpoint where consumer = ?
            """;

    /**
     * How a rebuilt table differed from the live one when the rebuild began. A changed row counts on both sides.
     *
     * @param rows how many the rebuilt table has
     */
    public record Difference(
            String table,
            String columns,
            long rows,
            long onlyRebuilt,
            long onlyLive,
            List<String> rebuiltSamples,
            List<String> liveSamples) {}

    /** A rebuild that was cancelled has no differences. */
    public record Report(long events, List<Difference> differences, boolean swapped) {}

    private static final class Goal {
        final Map<Partition, Long> offsets = new HashMap<>();
        long applied;
    }

    private final ConsumerDefinition consumer;
    private final RecordReader reader;
    private final History history;
    private final Database database;
    private final Duration timeout;

    public Rebuilder(
            ConsumerDefinition consumer, RecordReader reader, History history, Database database, Duration timeout) {
        this.consumer = consumer;
        this.reader = reader;
        this.history = history;
        this.database = database;
        this.timeout = timeout;
    }

    /** Throws {@link RebuildRefused} unless the consumer is a projection with its whole history at hand. */
    public void check() {
        if (consumer.projectedTables().isEmpty()) {
            throw new RebuildRefused(
                    consumer.name() + " is not declared a projection, so a rebuild could repeat its effects.");
        }
        List<Checkpoint> checkpoints = history.checkpoints();
        Map<Partition, Long> starts = history.broker()
                .starts(checkpoints.stream().map(Checkpoint::partition).toList());
        for (Checkpoint checkpoint : checkpoints) {
            long first = Math.max(checkpoint.floor(), starts.getOrDefault(checkpoint.partition(), 0L));
            if (first > 0) {
                throw new RebuildRefused("%s cannot be rebuilt: the history of %s starts at offset %d."
                        .formatted(consumer.name(), checkpoint.partition(), first));
            }
        }
        if (database.call(new Checkpoints(database.jdbc(), consumer.name())::read)
                        .horizon()
                != null) {
            throw new RebuildRefused(consumer.name() + " cannot be rebuilt: its ledger has been pruned.");
        }
    }

    /** Of two rebuilds of one consumer at once, the earlier fails. */
    public Report rebuild(boolean execute, Progress progress) {
        check();
        ShadowTables shadow = new ShadowTables(database.jdbc(), consumer);
        database.run(shadow::create);
        try (TopicReader topics = history.open()) {
            Build build =
                    new Build(topics, new Projector(consumer, reader, database, timeout, shadow::redirect), progress);
            Goal snapshot = database.call(WHOLE_TABLES, () -> goal(shadow, shadow.snapshotClause()));
            if (!build.reach(snapshot)) {
                return new Report(build.projector.applied(), List.of(), false);
            }
            List<Difference> differences = database.call(WHOLE_TABLES, shadow::differences);
            boolean swapped = execute && build.approach() && database.call(WHOLE_TABLES, () -> swap(shadow, build));
            return new Report(build.projector.applied(), differences, swapped);
        } finally {
            database.run(shadow::drop);
        }
    }

    /** The consumer's batches wait while the last records are projected and the rows are copied. */
    private boolean swap(ShadowTables shadow, Build build) {
        new ConsumerLock(database.jdbc(), consumer.name()).alone();
        boolean reached = build.reach(goal(shadow, ""));
        if (reached) {
            shadow.copyToLive();
        }
        return reached;
    }

    private Goal goal(ShadowTables shadow, String with) {
        shadow.allowScans();
        Goal goal = new Goal();
        String name = consumer.name();
        database.jdbc()
                .query(
                        with + GOAL,
                        (ResultSet row) -> {
                            goal.offsets.put(Checkpoints.partition(row), row.getLong("next_offset"));
                            goal.applied = row.getLong("applied");
                        },
                        name,
                        name,
                        name,
                        name);
        return goal;
    }

    private final class Build {
        private final TopicReader topics;
        private final Projector projector;
        private final Progress progress;
        private final Map<Partition, Long> reached = new HashMap<>();
        private long done;

        Build(TopicReader topics, Projector projector, Progress progress) {
            this.topics = topics;
            this.projector = projector;
            this.progress = progress;
        }

        boolean approach() {
            Map<Partition, Long> offsets = new HashMap<>();
            history.checkpoints().forEach(checkpoint -> offsets.put(checkpoint.partition(), checkpoint.next()));
            return readTo(offsets);
        }

        boolean reach(Goal goal) {
            if (!readTo(goal.offsets)) {
                return false;
            }
            projector.settle();
            if (projector.applied() != goal.applied) {
                throw new RebuildRefused("""
                        The ledger has %,d applied events of %s, and its topics gave %,d. If a redrive or a replay ran \
                        meanwhile, try again. Otherwise the topics do not hold the whole history, or some of it no \
                        longer reads as it did.""".formatted(goal.applied, consumer.name(), projector.applied()));
            }
            return true;
        }

        private boolean readTo(Map<Partition, Long> offsets) {
            long total = offsets.values().stream().mapToLong(Long::longValue).sum();
            for (Checkpoint checkpoint : history.checkpoints()) {
                Partition partition = checkpoint.partition();
                long to = offsets.getOrDefault(partition, 0L);
                boolean wanted = topics.read(partition, reached.getOrDefault(partition, 0L), to, (records, passed) -> {
                    projector.project(records);
                    done += passed;
                    return progress.step(new Tally(projector.applied(), 0, 0, 0), done, total);
                });
                if (!wanted) {
                    return false;
                }
                reached.merge(partition, to, Math::max);
            }
            return true;
        }
    }
}
