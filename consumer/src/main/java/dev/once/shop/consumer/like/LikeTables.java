package dev.once.shop.consumer.like;

import dev.once.BulkInsert;
import dev.once.shop.consumer.sql.BatchUpdate;
import dev.once.shop.consumer.sql.Deltas;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcOperations;

/**
 * Reads likes without a lock, and writes them only if they are still as read. Table names stay unqualified, because a
 * rebuild points them at its own copies through the search path.
 */
final class LikeTables {
    // "offset 0" keeps this one index lookup a pair, whatever the statistics say. "(select ?)" hides an array's
    // length, so that the plan is kept.
    private static final String READ = """
            select pair.user_id, pair.product_id, known.*
            from (select unnest((select ?)), unnest((select ?))) as pair(user_id, product_id), lateral (
                select deleted_at is null, event_second, event_nano, record_partition, record_offset from product_like
                where user_id = pair.user_id and product_id = pair.product_id offset 0) as known
            """;

    private static final String COUNT = """
            insert into like_count (product_id, likes) select unnest(?), unnest(?)
            on conflict (product_id) do update set likes = like_count.likes + excluded.likes
            where excluded.likes <> 0
            """;

    private static final BulkInsert INSERT = BulkInsert.into(
            "product_like",
            "user_id",
            "product_id",
            "event_second",
            "event_nano",
            "deleted_at",
            "record_partition",
            "record_offset");

    // The guard asks only what the batch relied on: that its word is the latest, and what the count includes.
    private static final BatchUpdate UPDATE = new BatchUpdate("product_like", """
            update product_like as known
            set record_partition = next.record_partition, record_offset = next.record_offset,
                event_second = next.second, event_nano = next.nano, deleted_at = case when not next.liked
                then to_timestamp(next.second) + next.nano / 1000 * interval '1 microsecond' end
            from unnest((select ?), (select ?), (select ?), (select ?), (select ?), (select ?), (select ?), (select ?))
                as next(user_id, product_id, second, nano, liked, was_liked, record_partition, record_offset)
            where known.user_id = next.user_id and known.product_id = next.product_id
              and (known.event_second, known.event_nano) <= (next.second, next.nano)
              and (known.deleted_at is null) is not distinct from next.was_liked
            """);

    record Change(Pair pair, @Nullable Like before, Like after) {}

    private final JdbcOperations jdbc;

    LikeTables(JdbcOperations jdbc) {
        this.jdbc = jdbc;
    }

    Map<Pair, Like> read(List<Pair> pairs) {
        Map<Pair, Like> stored = new HashMap<>();
        jdbc.query(
                READ,
                (ResultSet row) -> {
                    stored.put(
                            new Pair(row.getLong(1), row.getLong(2)),
                            new Like(row.getBoolean(3), row.getLong(4), row.getInt(5), row.getInt(6), row.getLong(7)));
                },
                pairs.stream().mapToLong(Pair::userId).toArray(),
                pairs.stream().mapToLong(Pair::productId).toArray());
        return stored;
    }

    void write(List<Change> changes) {
        if (changes.isEmpty()) {
            return;
        }
        Deltas counts = new Deltas();
        List<Change> fresh = new ArrayList<>(changes.size());
        List<Change> known = new ArrayList<>();
        for (Change change : changes) {
            counts.add(change.pair.productId(), change.after.countChange(change.before));
            (change.before == null ? fresh : known).add(change);
        }
        // First, and for every product even where its count stays: that row's lock then covers all of the product's
        // pairs, so two batches cannot deadlock on them.
        Deltas.Columns columns = counts.columns();
        jdbc.update(COUNT, columns.products(), columns.deltas());
        update(known);
        insert(fresh);
    }

    private void insert(List<Change> fresh) {
        try {
            INSERT.run(
                    jdbc,
                    fresh,
                    (row, change) -> row.bigint(change.pair.userId())
                            .bigint(change.pair.productId())
                            .bigint(change.after.second())
                            .integer(change.after.nano())
                            .timestamptz(change.after.deletedAt())
                            .integer(change.after.partition())
                            .bigint(change.after.offset()));
        } catch (DuplicateKeyException e) {
            if (!isOfThePair(e)) {
                throw e;
            }
            throw new ConcurrencyFailureException("Another batch added to product_like after this one read it");
        }
    }

    // Any other unique rule would fail on every retry. A rebuild's copy of the key has PostgreSQL's default name.
    private static boolean isOfThePair(DuplicateKeyException failure) {
        ServerErrorMessage error = failure.getCause() instanceof PSQLException e ? e.getServerErrorMessage() : null;
        String constraint = error == null ? null : error.getConstraint();
        return error != null
                && constraint != null
                && (constraint.equals("one_like_a_pair")
                        || (constraint.endsWith("_pkey") && "product_like".equals(error.getTable())));
    }

    private void update(List<Change> known) {
        int rows = known.size();
        long[] users = new long[rows];
        long[] products = new long[rows];
        long[] seconds = new long[rows];
        int[] nanos = new int[rows];
        boolean[] liked = new boolean[rows];
        boolean[] wasLiked = new boolean[rows];
        int[] partitions = new int[rows];
        long[] offsets = new long[rows];
        for (int i = 0; i < rows; i++) {
            Change change = known.get(i);
            users[i] = change.pair.userId();
            products[i] = change.pair.productId();
            seconds[i] = change.after.second();
            nanos[i] = change.after.nano();
            liked[i] = change.after.liked();
            partitions[i] = change.after.partition();
            offsets[i] = change.after.offset();
            wasLiked[i] = Objects.requireNonNull(change.before).liked();
        }
        UPDATE.run(jdbc, rows, users, products, seconds, nanos, liked, wasLiked, partitions, offsets);
    }
}
