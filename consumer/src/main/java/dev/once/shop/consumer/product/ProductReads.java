package dev.once.shop.consumer.product;

import io.swagger.v3.oas.annotations.Operation;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ProductReads {
    private static final String PRODUCT = """
            select coalesce((select quantity from stock where product_id = :id), 0),
                   coalesce((select likes from like_count where product_id = :id), 0)
            """;

    record ProductView(long productId, long stock, long likes) {}

    private final JdbcClient db;

    ProductReads(JdbcClient db) {
        this.db = db;
    }

    @Operation(summary = "A product's stock and likes; both are 0 for one that no event has named")
    @GetMapping("/api/v1/products/{id}")
    ProductView product(@PathVariable long id) {
        return db.sql(PRODUCT)
                .param("id", id)
                .query((row, n) -> new ProductView(id, row.getLong(1), row.getLong(2)))
                .single();
    }
}
