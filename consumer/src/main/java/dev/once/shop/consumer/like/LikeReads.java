package dev.once.shop.consumer.like;

import io.swagger.v3.oas.annotations.Operation;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class LikeReads {
    private static final String PAGE = """
            select product_id, event_second, event_nano from product_like
            where user_id = ? and product_id >= ? and product_id is distinct from ?::bigint and deleted_at is null
            order by product_id limit ?
            """;

    record Liked(long productId, Instant likedAt) {}

    /** {@code next} is the path of the following page, or null on the last. */
    record LikePage(
            long userId, List<Liked> likes, @Nullable String next) {}

    private final JdbcClient db;

    LikeReads(JdbcClient db) {
        this.db = db;
    }

    @Operation(summary = "The products that a user likes, by product id, a page at a time")
    @GetMapping("/api/v1/users/{id}/likes")
    LikePage likes(
            @PathVariable long id,
            @RequestParam(required = false) @Nullable Long after,
            @RequestParam(defaultValue = "100") @Min(1) @Max(1000) int limit) {
        List<Liked> likes = db.sql(PAGE)
                .param(id)
                .param(after == null ? Long.MIN_VALUE : after)
                .param(after)
                .param(limit + 1)
                .query((row, n) -> new Liked(row.getLong(1), Instant.ofEpochSecond(row.getLong(2), row.getInt(3))))
                .list();
        if (likes.size() <= limit) {
            return new LikePage(id, likes, null);
        }
        String next =
                "/api/v1/users/" + id + "/likes?after=" + likes.get(limit - 1).productId() + "&limit=" + limit;
        return new LikePage(id, likes.subList(0, limit), next);
    }
}
