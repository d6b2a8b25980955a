package dev.once.bench.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.shop.producer.point.Charged;
import dev.once.shop.producer.point.Points;
import dev.once.shop.producer.point.Wallet;
import java.time.Duration;
import java.util.UUID;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Other ways to guard the shop's own charge. Each statement commits by itself, which spares these peers every round trip
 * for a commit. They refuse a repeated key, since only new keys are timed.
 */
@RestController
@RequestMapping(path = "/peers", produces = MediaType.APPLICATION_JSON_VALUE)
class PeerCharges {
    // Once's table and its indexes.
    private static final String CLAIM = """
        insert into once.idempotency_key (id, idempotency_key, request_hash, caller, method, path, status, response_code,
                                          response_headers, created_at, expired_at, keep_for)
        values (?, ?, ?, 'local', 'POST', '/api/v1/points/charge', 'PROCESSING', 0, '', now(), now() + '30 days', '30 days')
        on conflict do nothing
        """;

    private static final String STORE = """
        update once.idempotency_key
        set status = 'SUCCEEDED', response_code = 200, response_headers = 'Content-Type: application/json', response_body = ?
        where idempotency_key = ? and id = ?
        """;

    private final Wallet wallet;
    private final JdbcTemplate jdbc;
    private final StringRedisTemplate redis;
    private final JsonMapper json;

    PeerCharges(Wallet wallet, JdbcTemplate jdbc, StringRedisTemplate redis, JsonMapper json) {
        this.wallet = wallet;
        this.jdbc = jdbc;
        this.redis = redis;
        this.json = json;
    }

    /** A crash after the claim leaves the key stuck, with or without its charge. */
    @PostMapping("/three-transactions")
    byte[] threeTransactions(@RequestHeader("Idempotency-Key") String key, @RequestBody Points points) {
        UUID id = UUID.nameUUIDFromBytes(key.getBytes(UTF_8));
        requireNew(jdbc.update(CLAIM, id, key, UUID.nameUUIDFromBytes(json.writeValueAsBytes(points))) == 1);
        String answer = json.writeValueAsString(Charged.to(wallet.charge(points)));
        jdbc.update(STORE, answer, key, id);
        return answer.getBytes(UTF_8);
    }

    /** Keeps no answer, and forgets every key when Redis does. */
    @PostMapping("/redis-only")
    Charged redisOnly(@RequestHeader("Idempotency-Key") String key, @RequestBody Points points) {
        requireNew(Boolean.TRUE.equals(redis.opsForValue().setIfAbsent(key, "", Duration.ofDays(30))));
        return Charged.to(wallet.charge(points));
    }

    @PostMapping("/no-key")
    Charged noKey(@RequestBody Points points) {
        return Charged.to(wallet.charge(points));
    }

    private static void requireNew(boolean isNew) {
        if (!isNew) {
            throw new ResponseStatusException(HttpStatus.CONFLICT);
        }
    }
}
