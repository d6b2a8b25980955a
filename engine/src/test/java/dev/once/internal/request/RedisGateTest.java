package dev.once.internal.request;

import static dev.once.internal.request.Instance.AT_MOST;
import static dev.once.internal.request.Instance.SALE;
import static dev.once.internal.request.Instance.assertReplay;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.once.stack.Database;
import dev.once.stack.Programs;
import dev.once.stack.RedisServer;
import dev.once.stack.Stack;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

class RedisGateTest {
    private static RedisServer server;
    private static Instance one;
    private static Instance two;
    private static StringRedisTemplate redis;
    private final CompletableFuture<Void> release = new CompletableFuture<>();

    static class Redis {
        @Bean
        LettuceConnectionFactory redis(@Value("${spring.data.redis.url}") String url) {
            return new LettuceConnectionFactory(LettuceConnectionFactory.createRedisConfiguration(url));
        }
    }

    @BeforeAll
    static void start(@TempDir Path folder) {
        assumeTrue(Programs.isThereOrRequired(RedisServer.PROGRAM), "redis-server is not on the PATH");
        server = new RedisServer(folder);
        Database database = Stack.shared().freshDatabase();
        String[] settings = {"spring.data.redis.url=" + server.url(), "once.requests.patience=20s"};
        one = new Instance(database, List.of(Redis.class), settings);
        two = new Instance(database, List.of(Redis.class), settings);
        redis = new StringRedisTemplate(one.bean(RedisConnectionFactory.class));
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            one.close();
            two.close();
            server.close();
        }
    }

    @BeforeEach
    void awaitTheGate() {
        one.reset();
        for (Instance instance : List.of(one, two)) {
            await("the gate is in use").atMost(AT_MOST).until(() -> {
                UUID id = UUID.randomUUID();
                instance.bean(Gate.class).enter(id);
                return instance.bean(Gate.class).enter(id) == null;
            });
        }
    }

    @AfterEach
    void releaseTheFirst() {
        release.complete(null);
    }

    @Test
    void aTwinWaitsAtTheGateAndOffTheDatabaseUntilTheLeaseOfADeadHolderEnds() {
        one.post("/sales", "dead", SALE);
        String lease = "once:gate:"
                + one.db
                        .sql("delete from once.idempotency_key returning id")
                        .query(UUID.class)
                        .single();
        redis.opsForValue().set(lease, "an instance that died");
        long asked = server.calls("get");
        int transactions = two.transactions.get();

        var retry = two.postAsync("/sales", "dead", SALE);
        await().atMost(AT_MOST).until(() -> server.calls("get") > asked + 3);

        assertThat(two.transactions).hasValue(transactions);
        redis.expire(lease, Duration.ofMillis(1));
        assertThat(retry.join().statusCode()).isEqualTo(201);
    }

    @Test
    void aLeaseEndsByItselfAndOnlyItsOwnerCanGiveItUp() {
        UUID id = UUID.randomUUID();
        Gate.Pass stale = one.bean(Gate.class).enter(id);
        await().atMost(AT_MOST).until(() -> !redis.hasKey("once:gate:" + id));
        redis.opsForValue().set("once:gate:" + id, "the next owner");
        long asked = server.calls("get");

        stale.leave(false);

        await().atMost(AT_MOST).until(() -> server.calls("get") > asked);
        assertThat(redis.opsForValue().get("once:gate:" + id)).isEqualTo("the next owner");
    }

    @ParameterizedTest
    @ValueSource(strings = {"flushed", "killed", "hanging"})
    void losingRedisInMidRequestCostsNoSafety(String fault) {
        var first = one.stall(fault, release);
        int transactions = two.transactions.get();
        switch (fault) {
            case "flushed" -> assertThat(redis.delete(redis.keys("*"))).isNotNull();
            case "killed" -> assertThat(server.kill()).isEqualTo(137);
            default -> server.freeze();
        }
        try {
            var twin = two.postAsync("/sales", fault, SALE);
            await("the twin is past the gate").atMost(AT_MOST).until(() -> two.transactions.get() > transactions);
            assertThat(two.post("/sales", "another " + fault, SALE).statusCode())
                    .isEqualTo(201);
            release.complete(null);

            assertReplay(twin.join(), first.join());
            assertThat(one.count("entry")).isEqualTo(2);
        } finally {
            if (!fault.equals("flushed")) {
                server.restart();
            }
        }
    }
}
