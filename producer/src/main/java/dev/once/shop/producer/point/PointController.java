package dev.once.shop.producer.point;

import dev.once.Idempotent;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Positive;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.CacheControl;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/points")
class PointController {
    private final Wallet wallet;
    private final Grants grants;
    private final Statements statements;

    record Used(String status, long currentBalance) {}

    PointController(Wallet wallet, Grants grants, Statements statements) {
        this.wallet = wallet;
        this.grants = grants;
        this.statements = statements;
    }

    @Idempotent(keepFor = "30d")
    @PostMapping("/charge")
    Charged charge(@RequestBody Points points) {
        return Charged.to(wallet.charge(points));
    }

    @Idempotent(keepFor = "30d")
    @PostMapping("/use")
    Used use(@RequestBody Points points) {
        return new Used("SUCCESS", wallet.use(points));
    }

    @Idempotent(keepFor = "30d")
    @PostMapping("/grants")
    Grants.Granted grant(@RequestBody Grants.Batch batch) {
        return grants.run(batch);
    }

    @GetMapping("/{userId}")
    ResponseEntity<Statements.Statement> statement(
            @PathVariable long userId,
            @RequestParam(required = false) @Nullable Long before,
            @RequestParam(defaultValue = "100") @Positive @Max(1000) int limit) {
        return ResponseEntity.ok()
                .cacheControl(CacheControl.noStore())
                .body(statements.of(userId, Objects.requireNonNullElse(before, Long.MAX_VALUE), limit));
    }
}
