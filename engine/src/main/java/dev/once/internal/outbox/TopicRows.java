package dev.once.internal.outbox;

import dev.once.internal.database.SqlArrays;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.JdbcOperations;

/** A topic's rows stay pending while they are sent, so that each costs one read and one delete. */
final class TopicRows {
    private static final int MAX_BATCH_BYTES = 8 << 20;

    // The running sums read only the sizes, so a large value that is left out is never fetched.
    private static final String NEXT =
            """
            select %s, bundle_size, %s from (
                select *, sum(coalesce(bundle_size, 1)) over so_far as messages,
                       sum(coalesce(bundle_bytes, octet_length(data) + coalesce(octet_length(key), 0))) over before as bytes
                from once.outbox where destination = ? and status = 'pending' and position >= ?
                window so_far as (order by position rows unbounded preceding),
                       before as (order by position rows between unbounded preceding and 1 preceding)
                order by position limit ?) batch
            where bytes is null or messages <= ? and bytes < %d
            """.formatted(StoredMessage.COLUMNS, StoredMessage.BUNDLE_COLUMNS, MAX_BATCH_BYTES);
    private static final String STATUSES_SET_ASIDE = """
            select label from unnest('{held,ready,sending,retrying,failed,unknown}'::once.delivery_status[]) label,
                lateral (select from once.outbox
                         where destination = ? and status = label and status_at is not null limit 1) one
            """;
    private static final String HEADS = """
            select keys.hash, head.position from unnest(?::bigint[]) keys (hash), lateral (
                select position from once.outbox
                where key_hash = keys.hash and destination = ? and %s order by position limit 1) head
            """.formatted(DestinationQueue.SET_ASIDE);
    private static final String DUE_KEYS = """
            select key_hash from once.outbox
            where destination = ? and status = any('{ready,retrying,sending}') and status_at is not null
            limit 1000
            """;
    // Heads go last, so that what is left of a long queue is still found, and stays behind its head.
    private static final String REQUEUE_HELD = """
            update once.outbox set status = 'pending', status_at = null
            where id = any(array(
                select held.id from unnest(?::bigint[]) keys (hash), lateral (
                    select id from once.outbox where key_hash = keys.hash and destination = ? and status = 'held'
                    order by position desc) held
                limit 20000))
            """;
    private static final String REQUEUE_HEADS = """
            update once.outbox set status = 'pending', status_at = null
            where id = any(array(
                select id from once.outbox
                where destination = ? and status = any('{ready,retrying,sending}') and status_at is not null
                limit 1000))
            """;
    private static final String DELETE_RUNS = """
            delete from once.outbox using unnest(?::bigint[], ?::bigint[]) run (first, last)
            where destination = ? and status = 'pending' and position between run.first and run.last
            """;
    private static final String DELETE = "delete from once.outbox where id = any(?) and status::text = 'pending'";
    private static final String KEEP = """
            update once.outbox
            set status = 'delivered', status_at = statement_timestamp(), attempts = attempts + 1, error = null
            where id = any(?) and status::text = 'pending'
            """;
    private static final String FAIL = """
            update once.outbox
            set status = 'failed', status_at = statement_timestamp(), attempts = attempts + 1, error = ?
            where id = ? and status::text = 'pending'
            """;

    private final JdbcOperations jdbc;
    private final Route.Topic route;

    TopicRows(JdbcOperations jdbc, Route.Topic route) {
        this.jdbc = jdbc;
        this.route = route;
    }

    /** The messages of whole rows. They are more than {@code limit} only if the first row alone has more. */
    List<StoredMessage> next(long from, int limit) {
        List<StoredMessage> messages = new ArrayList<>();
        jdbc.query(NEXT, (ResultSet row) -> StoredMessage.readAll(row, messages), route.name(), from, limit, limit);
        return messages;
    }

    /** Nearly always none, which spares a round all work by key. */
    List<DeliveryStatus> statusesSetAside() {
        return jdbc.query(STATUSES_SET_ASIDE, (row, i) -> DeliveryStatus.labelled(row.getString(1)), route.name());
    }

    /** The position of the first message that is set aside, for each of these messages' keys that has one. */
    Map<Long, Long> heads(List<StoredMessage> messages) {
        long[] keys = messages.stream()
                .map(StoredMessage::keyHash)
                .filter(hash -> hash != null)
                .mapToLong(Long::longValue)
                .distinct()
                .toArray();
        Map<Long, Long> heads = new HashMap<>();
        jdbc.query(
                HEADS,
                row -> {
                    heads.put(row.getLong(1), row.getLong(2));
                },
                keys,
                route.name());
        return heads;
    }

    /** One step of putting released keys back among the pending rows, from where they go out in whole batches. */
    void requeueReleased() {
        List<Long> keys = jdbc.queryForList(DUE_KEYS, Long.class, route.name()).stream()
                .filter(hash -> hash != null)
                .toList();
        if (jdbc.update(REQUEUE_HELD, SqlArrays.longs(keys), route.name()) == 0) {
            jdbc.update(REQUEUE_HEADS, route.name());
        }
    }

    /**
     * Deletes all that a scan left pending, by runs of neighbouring rows. A wider range could take in a row that committed
     * late.
     */
    void sentAll(List<StoredMessage> inOrder) {
        List<Long> firsts = new ArrayList<>();
        List<Long> lasts = new ArrayList<>();
        for (int i = 0; i < inOrder.size(); i++) {
            if (i == 0 || !areNeighbours(inOrder.get(i - 1), inOrder.get(i))) {
                firsts.add(inOrder.get(i).position());
            }
            if (i == inOrder.size() - 1 || !areNeighbours(inOrder.get(i), inOrder.get(i + 1))) {
                lasts.add(inOrder.get(i).position());
            }
        }
        jdbc.update(DELETE_RUNS, SqlArrays.longs(firsts), SqlArrays.longs(lasts), route.name());
    }

    /** Each row that is written has a whole step of positions to itself, so none fits between these two. */
    private static boolean areNeighbours(StoredMessage earlier, StoredMessage later) {
        return later.position() - earlier.position() <= Bundles.MAX_SIZE;
    }

    /** Ends those of these messages that have rows of their own, wherever they stand by now. */
    void sentById(List<StoredMessage> messages) {
        jdbc.update(route.retention().isZero() ? DELETE : KEEP, SqlArrays.uuids(messages, StoredMessage::id));
    }

    void failed(StoredMessage message, String error) {
        jdbc.update(FAIL, error, message.id());
    }
}
