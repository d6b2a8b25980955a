package dev.once.shop.producer;

import static dev.once.shop.producer.Shop.producer;
import static dev.once.shop.producer.Shop.producerDatabase;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.once.shop.producer.Client.Reply;
import dev.once.stack.JavaProcess;
import dev.once.stack.Ports;
import dev.once.stack.Programs;
import dev.once.stack.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One charge, sent many times at once. */
class ChargeTwinsTest {
    static final String BLOCKED = "pg_stat_activity where wait_event = 'relation' and query like '%point_history%'";
    private static final String CHARGE = "/api/v1/points/charge";

    @TempDir
    Path folder;

    private long user;
    private String key;

    @Test
    void twelveChargesOnOneInstanceMakeOne() {
        newCharge();
        assertOneCharge(storm(12, producer));
    }

    @Test
    void chargesOnTwoInstancesMakeOneAlsoWhenAnInstanceIsKilledInMidRequest() throws Exception {
        int port = Ports.free();
        Client second = new Client(port);
        try (JavaProcess process = JavaProcess.mainClass(ProducerApplication.class)
                .quickStart()
                .service(Shop.stack.bootstrapServers(), producerDatabase, port)
                .arguments(Shop.arguments(Shop.producerSettings()))
                .start(folder.resolve("producer.log"))) {
            process.awaitUrl(second.url() + "/actuator/health");
            second.get("/").isProblem(404, "");
            newCharge();
            assertOneCharge(storm(12, producer, second));

            newCharge();
            CompletableFuture<List<Reply>> twins;
            try (Connection unused = holdUpCharges()) {
                twins = CompletableFuture.supplyAsync(() -> storm(500, producer, second));
                awaitBlockedRequest();
                for (Client instance : List.of(producer, second)) {
                    instance.get("/api/v1/points/" + user).is(200);
                }
                assertThat(twins).isNotDone();
            }
            assertOneCharge(twins.join());

            newCharge();
            // The process dies with the key locked, and the charge is written after that but never committed.
            try (Connection unused = holdUpCharges()) {
                CompletableFuture<Reply> doomed = charge(second);
                awaitBlockedRequest();
                assertThat(process.kill()).isEqualTo(137);
                assertThat(doomed).failsWithin(Shop.AT_MOST);
            }
            Reply retry = charge(producer).join().is(200);
            assertThat(retry.header("Idempotent-Replayed")).isNull();
            assertOneCharge(List.of(retry));
        }
    }

    @Test
    void chargesMakeOneWithRedisAndWhenItIsKilledMidway() throws Exception {
        assumeTrue(Programs.isThereOrRequired(RedisServer.PROGRAM), "redis-server is not on the PATH");
        try (RedisServer redis = new RedisServer(Files.createDirectory(folder.resolve("redis")));
                var first = Shop.startProducer(Map.of("spring.data.redis.url", redis.url()));
                var second = Shop.startProducer(Map.of("spring.data.redis.url", redis.url()))) {
            Client[] both = {Shop.clientOf(first), Shop.clientOf(second)};
            for (Client[] instances : List.of(new Client[] {both[0]}, both)) {
                Shop.until(() -> {
                    long leases = redis.calls("set");
                    newCharge();
                    assertOneCharge(storm(12, instances));
                    return redis.calls("set") > leases;
                });
            }

            for (Client[] instances : List.of(both, new Client[] {both[0]})) {
                newCharge();
                CompletableFuture<List<Reply>> twins;
                try (Connection unused = holdUpCharges()) {
                    twins = CompletableFuture.supplyAsync(() -> storm(12, instances));
                    awaitBlockedRequest();
                    assertThat(redis.kill()).isEqualTo(137);
                }
                assertOneCharge(twins.join());
                both[0].get("/actuator/health").is(200);
                redis.restart();
            }
        }
    }

    @Test
    void theSameKeyFromAnotherClientIsAnotherCharge() {
        try (var keyed = Shop.startProducer(Map.of(
                "server.address", "127.0.0.1", "shop.api-keys.web", "web-key", "shop.api-keys.app", "app-key"))) {
            Client anyone = Shop.clientOf(keyed);
            newCharge();

            charge(anyone).join().isProblem(401, "API key");
            assertThat(charge(anyone.as("web-key")).join().text("currentBalance"))
                    .isEqualTo("1000");
            assertThat(charge(anyone.as("app-key")).join().text("currentBalance"))
                    .isEqualTo("2000");
            assertThat(charge(anyone.as("web-key")).join().text("currentBalance"))
                    .isEqualTo("1000");
            assertThat(anyone.get("/actuator/health").is(200).body()).doesNotContain("details");
            assertThat(anyone.get("/actuator/prometheus").body())
                    .contains("once_requests_total{outcome=\"duplicate\"} 1");
        }
    }

    private void newCharge() {
        user = Shop.newId();
        key = Client.newKey();
    }

    private CompletableFuture<Reply> charge(Client instance) {
        return instance.send("POST", CHARGE, key, PointsTest.points(user, 1000));
    }

    private List<Reply> storm(int size, Client... instances) {
        return Client.atOnce(size, i -> charge(instances[i % instances.length]));
    }

    private void assertOneCharge(List<Reply> replies) {
        List<Reply> answered =
                replies.stream().filter(reply -> reply.status() == 200).toList();
        assertThat(replies)
                .filteredOn(reply -> reply.status() != 200)
                .allSatisfy(reply -> reply.isProblem(409, "still running"));
        assertThat(answered)
                .isNotEmpty()
                .extracting(Reply::body)
                .containsOnly(answered.get(0).body());
        assertThat(answered)
                .filteredOn(reply -> reply.header("Idempotent-Replayed") == null)
                .hasSize(1);
        assertThat(PointsTest.balance(user)).isEqualTo(1000);
        assertThat(Shop.count(producerDatabase, "point_history where user_id = ?", user))
                .isOne();
    }

    /** Until the connection is closed. */
    static Connection holdUpCharges() throws SQLException {
        Connection connection = producerDatabase.connect();
        connection.setAutoCommit(false);
        try (var statement = connection.createStatement()) {
            statement.execute("lock table point_history in share mode");
        }
        return connection;
    }

    static void awaitBlockedRequest() {
        Shop.until(() -> Shop.count(producerDatabase, BLOCKED) > 0);
    }
}
