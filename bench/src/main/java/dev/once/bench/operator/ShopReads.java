package dev.once.bench.operator;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import java.util.ArrayList;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.json.JsonMapper;

/** The shop's reads over HTTP, one at a time. The figure is their median, and each answer is held against the tables. */
record ShopReads(Bench bench, ServiceJar service, JdbcTemplate jdbc) {
    private static final int READS = 300;

    private record Read(String path, long expected) {}

    Contender order() {
        return reading("order", "/total", "select 'orders/' || order_id, total from orders");
    }

    Contender product() {
        return reading("product", "/likes", "select 'products/' || product_id, likes from like_count");
    }

    Contender likes() {
        return reading("likes", "/likes/0/productId", """
                select 'users/' || user_id || '/likes', min(product_id) from product_like
                where deleted_at is null group by user_id
                """);
    }

    Contender points() {
        return reading("points", "/history/0/balance", "select 'points/' || user_id, balance from point_account");
    }

    /** The query gives each path that can be read, and the number that its answer must have at the pointer. */
    private Contender reading(String name, String pointer, String query) {
        List<Read> reads = jdbc.query(
                "select * from (" + query + ") as read (path, expected) order by md5(path || ?) limit ?",
                (row, n) -> new Read("/api/v1/" + row.getString(1), row.getLong(2)),
                bench.options().seed,
                READS);
        return new Contender(name, warmUp -> {
            List<Double> millis = new ArrayList<>();
            for (Read read : reads) {
                millis.add(Stopwatch.millis(
                        () -> service.send("GET", read.path),
                        body -> Stopwatch.require(
                                JsonMapper.shared().readTree(body).at(pointer).asLong() == read.expected, body)));
            }
            return millis.stream().sorted().toList().get(millis.size() / 2);
        });
    }
}
