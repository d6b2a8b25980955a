package dev.once.shop.consumer;

import static dev.once.shop.consumer.RunningShop.JDBC;
import static dev.once.shop.consumer.RunningShop.eventually;
import static dev.once.shop.consumer.RunningShop.get;
import static dev.once.shop.consumer.RunningShop.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.once.shop.model.LikeAdded;
import dev.once.shop.model.LikeRemoved;
import dev.once.shop.model.OrderCancelled;
import dev.once.shop.model.OrderLine;
import dev.once.shop.model.OrderPaid;
import dev.once.shop.model.OrderPlaced;
import dev.once.shop.model.OrderRefunded;
import dev.once.shop.model.StockReceived;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.springframework.web.util.UriUtils;

class ConsumerTest {

    @Test
    void refundPaymentAndOrderInReverseEndAsInTheRightOrder() throws Exception {
        receive(1, 10);
        send(new OrderRefunded("reverse", "reverse-r", 100), new OrderPaid("reverse", "reverse-p", 100));
        eventually(() -> assertThat(parked("waiting")).isEqualTo(2));
        send(placed("reverse", 1));
        assertRefunded("reverse");
    }

    @Test
    void eventsOfOneOrderOnThreePartitionsEndAsInTheRightOrder() throws Exception {
        receive(2, 10);
        send(new OrderRefunded("spread", "spread-r", 100), 0, Instant.now());
        send(new OrderPaid("spread", "spread-p", 100), 1, Instant.now());
        eventually(() -> assertThat(parked("waiting")).isEqualTo(2));
        send(placed("spread", 2), 2, Instant.now());
        assertRefunded("spread");
    }

    @Test
    void theLongestIdsWorkAndNeverMerge() throws Exception {
        receive(3, 10);
        String stem = new String(new Random(1).ints(1021, 0x10000, 0x1F000).toArray(), 0, 1021) + "\\/";
        for (String id : List.of(stem + "a", stem + "b")) {
            send(new OrderPlaced(id, 1, id, List.of(new OrderLine(3, 1, 100))));
            eventually(() -> assertThat(order(id)).contains("\"CONFIRMED\""));
            send(new OrderPaid(id, id, 100), new OrderPaid(id, id, 100), new OrderRefunded(id, id, 100));
            assertRefunded(id);
        }
    }

    @Test
    void anOrderIdWithOtherContentIsParkedAndResultsReachTheirTopic() throws Exception {
        receive(4, 1);
        send(placed("told", 4), placed("told", 4), placed("told", 5), new OrderPaid("told", "told-p", 130));
        eventually(() -> assertThat(parked("conflict")).isEqualTo(1));

        List<String> results = new ArrayList<>();
        Map<String, Object> settings = Map.of("bootstrap.servers", RunningShop.BROKER, "auto.offset.reset", "earliest");
        try (var reader = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            reader.assign(reader.partitionsFor("order-results").stream()
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList());
            eventually(() -> {
                reader.poll(Duration.ofMillis(100)).forEach(record -> {
                    if (record.key().equals("told")) {
                        results.add(new String(
                                        record.headers().lastHeader("ce_type").value(), UTF_8)
                                + record.value());
                    }
                });
                assertThat(results)
                        .containsExactly(
                                "order.confirmed{\"orderId\":\"told\",\"userId\":1,\"total\":100}",
                                "order.refund-due{\"orderId\":\"told\",\"paymentId\":\"told-p\",\"amount\":30}");
            });
        }
    }

    @Test
    void anOrderOfAThousandLinesIsKnownAgainAndGivesItsStockBack() throws Exception {
        receive(9, 1_000);
        OrderPlaced longest = new OrderPlaced("long", 1, "long", Collections.nCopies(1_000, new OrderLine(9, 1, 1)));
        send(longest);
        eventually(() -> assertThat(get("/api/v1/products/9").body()).contains("\"stock\":0"));
        send(longest, new OrderCancelled("long"));
        eventually(() -> assertThat(get("/api/v1/products/9").body()).contains("\"stock\":1000"));
        assertThat(order("long").split("unitPrice", -1)).hasSize(1_001);
        assertThat(JDBC.queryForList("select from once.parked_event where record_key = 'long'"))
                .isEmpty();
    }

    @Test
    void aLikeThatIsOlderByANanosecondLoses() throws Exception {
        Instant time = Instant.parse("2027-01-02T00:00:00.000000002Z");
        send(new LikeRemoved(1, 6), 0, time);
        eventually(() -> assertThat(JDBC.queryForList("select from product_like where product_id = 6"))
                .hasSize(1));
        send(new LikeAdded(1, 6), 0, time.minusNanos(1));
        send(new LikeAdded(2, 6), 0, time);
        eventually(() -> assertThat(get("/api/v1/products/6").body()).contains("\"likes\":1"));
        assertThat(get("/api/v1/users/1/likes").body()).contains("\"likes\":[]");
        send(new LikeAdded(1, 6), 0, time);
        eventually(() -> assertThat(get("/api/v1/products/6").body()).contains("\"likes\":2"));
    }

    @Test
    void anEventThatBreaksAnAddedUniqueRuleIsParkedAndNotRetriedForEver() {
        receive(10, 2);
        JDBC.execute("create unique index on product_like (user_id) where user_id = 10");
        JDBC.execute("create unique index on orders (user_id) where user_id = 10");
        List<OrderLine> lines = List.of(new OrderLine(10, 1, 1));
        send(new LikeAdded(10, 101), new LikeAdded(10, 102));
        send(new OrderPlaced("only-a", 10, "a", lines), new OrderPlaced("only-b", 10, "b", lines));
        eventually(() -> assertThat(parked("failed")).isEqualTo(2));
    }

    @Test
    void aUsersLikesComeInPages() throws Exception {
        send(new LikeAdded(7, Long.MIN_VALUE), new LikeAdded(7, 71), new LikeAdded(7, 72));
        eventually(() -> assertThat(get("/api/v1/users/7/likes?limit=2").body())
                .contains("" + Long.MIN_VALUE, "\"next\":\"/api/v1/users/7/likes?after=71&limit=2\""));
        assertThat(get("/api/v1/users/7/likes?after=71&limit=2").body())
                .contains("\"productId\":72", "\"next\":null")
                .doesNotContain("\"productId\":71");
    }

    @Test
    void anEtagHoldsUntilTheAnswerChanges() throws Exception {
        String etag = get("/api/v1/products/8").headers().firstValue("ETag").orElseThrow();
        assertThat(get("/api/v1/products/8", "If-None-Match", etag).statusCode())
                .isEqualTo(304);
        receive(8, 1);
        assertThat(get("/api/v1/products/8", "If-None-Match", etag).statusCode())
                .isEqualTo(200);
    }

    @Test
    void errorsAreProblems() throws Exception {
        Map<String, Integer> statuses =
                Map.of("/api/v1/orders/none", 404, "/api/v1/products/x", 400, "/api/v1/users/1/likes?limit=0", 400);
        for (var expected : statuses.entrySet()) {
            HttpResponse<String> answer = get(expected.getKey());
            assertThat(answer.statusCode()).isEqualTo(expected.getValue());
            assertThat(answer.headers().firstValue("Content-Type").orElseThrow())
                    .startsWith("application/problem+json");
        }
    }

    @Test
    void itDescribesItself() throws Exception {
        assertThat(get("/v3/api-docs").body()).contains("/api/v1/orders/{id}", "/api/v1/users/{id}/likes");
        assertThat(get("/actuator/prometheus").body()).contains("jvm_memory");
        eventually(() -> assertThat(get("/actuator/health").statusCode()).isEqualTo(200));
    }

    private static void assertRefunded(String id) {
        eventually(() -> assertThat(order(id)).contains("\"REFUNDED\""));
        assertThat(JDBC.queryForList("select amount from voucher where order_id = ?", Long.class, id))
                .containsExactlyInAnyOrder(100L, -100L);
        assertThat(parked("waiting")).isZero();
    }

    private static void receive(long product, long quantity) {
        send(new StockReceived(product, quantity));
        eventually(() -> assertThat(get("/api/v1/products/" + product).body()).contains("\"stock\":" + quantity));
    }

    private static OrderPlaced placed(String id, long product) {
        return new OrderPlaced(id, 1, id, List.of(new OrderLine(product, 1, 100)));
    }

    private static String order(String id) throws Exception {
        return get("/api/v1/orders/" + UriUtils.encode(id, UTF_8)).body();
    }

    private static long parked(String reason) {
        return JDBC.queryForObject("select count(*) from once.parked_event where reason = ?", Long.class, reason);
    }
}
