package dev.once.bench.peer;

import dev.once.shop.consumer.like.Like;
import dev.once.shop.consumer.like.Pair;
import dev.once.shop.model.LikeEvent;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import org.springframework.jdbc.core.JdbcTemplate;

/** Likes with no read at all: each pair's latest word is tried as a new row, then as a change, and counts are summed. */
public final class LikeWrites implements Writes {
    private static final String INSERT = """
            insert into product_like (event_second, event_nano, deleted_at, record_partition, record_offset,
                                      user_id, product_id)
            select ?, ?, ?::timestamptz, ?, ?, ?, ? on conflict do nothing
            """;

    private static final String UPDATE = """
            update product_like set event_second = next.second, event_nano = next.nano, deleted_at = next.deleted_at,
                record_partition = next.part, record_offset = next.place
            from (select ?, ?, ?::timestamptz, ?, ?) as next(second, nano, deleted_at, part, place)
            where user_id = ? and product_id = ? and (event_second, event_nano) <= (next.second, next.nano)
              and (product_like.deleted_at is null) %s (next.deleted_at is null)
            """;
    private static final String FLIP = UPDATE.formatted("<>");
    private static final String RETIME = UPDATE.formatted("=");

    private static final String COUNT = """
            insert into like_count (product_id, likes) values (?, ?)
            on conflict (product_id) do update set likes = like_count.likes + excluded.likes
            """;

    @Override
    public void apply(JdbcTemplate jdbc, List<PeerEvent> events) {
        Map<Pair, Like> latest = new TreeMap<>();
        for (PeerEvent event : events) {
            LikeEvent like = (LikeEvent) event.data();
            latest.merge(
                    Pair.of(like),
                    Like.of(like, event.time(), event.partition(), event.offset()),
                    (known, next) -> next.over(known));
        }
        Map<Long, Long> counts = new TreeMap<>();
        List<Map.Entry<Pair, Like>> left = new ArrayList<>(latest.entrySet());
        left = write(jdbc, INSERT, left, counts, like -> like.liked() ? 1 : 0);
        left = write(jdbc, FLIP, left, counts, like -> like.liked() ? 1 : -1);
        write(jdbc, RETIME, left, counts, like -> 0);
        counts.values().removeIf(delta -> delta == 0);
        Batches.run(jdbc, COUNT, counts.entrySet(), (upsert, count) -> {
            upsert.setLong(1, count.getKey());
            upsert.setLong(2, count.getValue());
        });
    }

    /** Returns the likes that the statement did not take. */
    private static List<Map.Entry<Pair, Like>> write(
            JdbcTemplate jdbc,
            String sql,
            List<Map.Entry<Pair, Like>> likes,
            Map<Long, Long> counts,
            ToIntFunction<Like> countChange) {
        int[] written = Batches.run(jdbc, sql, likes, LikeWrites::bind);
        List<Map.Entry<Pair, Like>> left = new ArrayList<>();
        for (int i = 0; i < written.length; i++) {
            Map.Entry<Pair, Like> like = likes.get(i);
            if (written[i] == 0) {
                left.add(like);
            } else {
                counts.merge(like.getKey().productId(), (long) countChange.applyAsInt(like.getValue()), Long::sum);
            }
        }
        return left;
    }

    private static void bind(PreparedStatement statement, Map.Entry<Pair, Like> like) throws SQLException {
        Instant deletedAt = like.getValue().deletedAt();
        statement.setLong(1, like.getValue().second());
        statement.setInt(2, like.getValue().nano());
        statement.setTimestamp(3, deletedAt == null ? null : Timestamp.from(deletedAt));
        statement.setInt(4, like.getValue().partition());
        statement.setLong(5, like.getValue().offset());
        statement.setLong(6, like.getKey().userId());
        statement.setLong(7, like.getKey().productId());
    }
}
