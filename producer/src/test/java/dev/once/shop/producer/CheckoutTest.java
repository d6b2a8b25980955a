package dev.once.shop.producer;

import static dev.once.shop.producer.Shop.consumer;
import static dev.once.shop.producer.Shop.consumerDatabase;
import static dev.once.shop.producer.Shop.gateway;
import static dev.once.shop.producer.Shop.producer;
import static dev.once.shop.producer.Shop.producerDatabase;
import static org.assertj.core.api.Assertions.assertThat;

import dev.once.shop.producer.Client.Reply;
import dev.once.stack.sandbox.Partner;
import dev.once.stack.sandbox.Received;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CheckoutTest {
    private static final String ORDERS = "/api/v1/orders";
    private static final String MUG = "{'productId':1,'quantity':2,'unitPrice':400}";
    private static final String TOTE = "{'productId':6,'quantity':1,'unitPrice':200}";

    private final long user = Shop.newId();

    @AfterEach
    void releaseGateway() {
        gateway.release();
    }

    @Test
    void oneCheckoutMakesOneChargeOneVoucherAndOneShipment() {
        String orderKey = Client.newKey();
        List<Reply> placed = Client.atOnce(6, i -> producer.send("POST", ORDERS, orderKey, cart("c", MUG, TOTE)));
        String order =
                producer.post(ORDERS, orderKey, cart("c", MUG, TOTE)).is(202).text("orderId");
        assertThat(placed)
                .filteredOn(reply -> reply.status() == 202)
                .allMatch(reply -> reply.body().contains(order));
        Shop.awaitStatus(order, "CONFIRMED");

        String payKey = Client.newKey();
        Client.atOnce(6, i -> producer.send("POST", path(order, "payments"), payKey, ""));
        Reply paid = settled(path(order, "payments"), payKey, "").is(200);
        Shop.until(() -> !about(order, Shop.erp).isEmpty()
                && !about(order, Shop.logistics).isEmpty());
        Shop.until(() -> Shop.count(producerDatabase, "once.outbox where status <> 'delivered'") == 0
                && Shop.count(consumerDatabase, "once.outbox where status <> 'delivered'") == 0);

        assertThat(paid.json().get("gateway").get("status").asString()).isEqualTo("approved");
        assertThat(about(order, gateway.partner())).extracting(Received::id).containsExactly(messageOf(payKey));
        assertThat(gateway.charged(order)).isEqualTo(1000);
        assertThat(about(order, Shop.erp)).singleElement().satisfies(voucher -> {
            assertThat(voucher.data().get("reference").asString()).isEqualTo(paid.text("paymentId"));
            assertThat(voucher.data().get("amount").asLong()).isEqualTo(1000);
        });
        assertThat(about(order, Shop.logistics)).extracting(Received::type).containsExactly("shipment.requested");
        assertThat(Shop.count(
                        consumerDatabase,
                        "once.processed_event e where e::text like ?",
                        "%" + messageOf(orderKey) + "%"))
                .isOne();
        assertThat(Shop.count(consumerDatabase, "orders where user_id = ? and status = 'PAID'", user))
                .isOne();
    }

    @Test
    void oneCartMakesOneOrderUnderAnyKey() {
        String cartId = "한".repeat(1024);
        List<Reply> replies = Client.atOnce(
                8,
                i -> producer.send(
                        "POST",
                        ORDERS,
                        Client.newKey(),
                        i % 2 == 0 ? cart(cartId, MUG, TOTE) : cart(cartId, TOTE, MUG)));

        assertThat(replies)
                .extracting(reply -> reply.is(202).body())
                .containsOnly(replies.get(0).body());
        producer.post(ORDERS, cart(cartId, MUG)).isProblem(409, "other lines");
        producer.post(ORDERS, cart("empty")).isProblem(400, "lines must have 1 to 1000");
        producer.post(ORDERS, cart("huge", "{'productId':1,'quantity':4,'unitPrice':4611686018427387904}"))
                .isProblem(400, "64 bits");
    }

    @Test
    void onlyAConfirmedOrderIsPaidAndOnlyItsTotal() {
        String rejected = producer.post(ORDERS, cart("r", "{'productId':99,'quantity':1,'unitPrice':1}"))
                .text("orderId");
        Shop.awaitStatus(rejected, "REJECTED");
        String order = confirmedOrder();

        producer.post(path(rejected, "payments"), "").isProblem(409, "is rejected");
        producer.post(path("unknown", "payments"), "").isProblem(404, "no order");
        producer.post(path(order, "payments"), "{'amount':999}").isProblem(409, "one payment of 1000");
        producer.post(path(order, "refunds"), "{'amount':1}").isProblem(409, "is not paid");
        producer.post(path(order, "cancel"), "").is(200);
        producer.post(path(order, "cancel"), "").is(200);
        producer.post(path(order, "payments"), "").isProblem(409, "is cancelled");
        Shop.awaitStatus(order, "CANCELLED");
        assertThat(gateway.charges(order) + gateway.charges(rejected)).isZero();
    }

    @Test
    void aDeclineIs402AndFreesTheOrder() {
        String order = confirmedOrder();
        String key = Client.newKey();
        gateway.declineNext(1);

        settled(path(order, "payments"), key, "").isProblem(402, "declined");
        settled(path(order, "payments"), Client.newKey(), "{'amount':1000}").is(200);

        producer.post(path(order, "payments"), key, "").isProblem(402, "declined");
        assertThat(gateway.charges(order)).isOne();
    }

    @Test
    void aPaymentWhoseAnswerIsLostSettlesWithNoHelpFromItsClient() {
        String order = confirmedOrder();
        String key = Client.newKey();
        long faults = gateway.partner().faultsFired();
        gateway.stall();
        gateway.loseNextAnswers(1);

        Reply pending = producer.post(path(order, "payments"), key, "").is(202);
        assertThat(producer.post(path(order, "payments"), key, "").is(202).header("Location"))
                .isEqualTo(pending.header("Location"));
        assertThat(producer.get(pending.header("Location")).text("status")).isEqualTo("PENDING");
        producer.post(path(order, "payments"), "").isProblem(409, "is being paid");
        producer.post(path(order, "cancel"), "").isProblem(409, "is being paid");
        producer.post(path(order, "refunds"), "{'amount':1}").isProblem(409, "is not paid");
        gateway.release();
        Shop.awaitStatus(order, "PAID");

        assertThat(gateway.partner().faultsFired()).isEqualTo(faults + 1);
        assertThat(gateway.charges(order)).isOne();
        assertThat(producer.post(path(order, "payments"), key, "").is(200).body())
                .isEqualTo(producer.get(pending.header("Location")).body());
    }

    @Test
    void ofRacingPaymentsAndCancelsOneSideWins() {
        for (int round = 0; round < 4; round++) {
            String order = confirmedOrder();
            int first = round;

            List<Reply> replies = Client.atOnce(
                    6,
                    i -> producer.send(
                            "POST", path(order, (i + first) % 2 == 0 ? "payments" : "cancel"), Client.newKey(), ""));

            List<Reply> won =
                    replies.stream().filter(reply -> reply.status() != 409).toList();
            boolean cancelled = won.get(0).text("status").equals("CANCELLED");
            Shop.awaitStatus(order, cancelled ? "CANCELLED" : "PAID");
            assertThat(won).hasSize(cancelled ? 3 : 1);
            assertThat(gateway.charges(order)).isEqualTo(cancelled ? 0 : 1);
        }
    }

    @Test
    void racingRefundsNeverExceedWhatWasPaid() {
        String order = confirmedOrder();
        settled(path(order, "payments"), Client.newKey(), "").is(200);

        List<Reply> refunds =
                Client.atOnce(8, i -> producer.send("POST", path(order, "refunds"), Client.newKey(), "{'amount':400}"));

        assertThat(refunds).filteredOn(reply -> reply.status() != 409).hasSize(2);
        producer.post(path(order, "refunds"), "{'amount':201}").isProblem(409, "has 200 left");
        settled(path(order, "refunds"), Client.newKey(), "{'amount':200}").is(200);
        Shop.awaitStatus(order, "REFUNDED");
        assertThat(gateway.refunded(order)).isEqualTo(1000);
        producer.post(path(order, "payments"), "").isProblem(409, "already paid");
    }

    @Test
    void theShopKeepsAcceptingWhileKafkaIsDown() {
        long product = Shop.newId();
        String likes = "/api/v1/products/%d/likes/".formatted(product);
        String key = Client.newKey();
        String order;
        Shop.stack.stopKafka();
        try {
            assertThat(producer.send("PUT", likes + 1, null, "").join().is(202).body())
                    .isEqualTo("{\"productId\":%d,\"liked\":true}".formatted(product));
            producer.send("DELETE", likes + 1, null, "").join().is(202);
            producer.send("PUT", likes + 2, null, "").join().is(202);
            producer.send("PUT", likes + 2, null, "").join().is(202);
            order = producer.post(ORDERS, cart("c", MUG)).is(202).text("orderId");
            Reply early = producer.post(path(order, "payments"), key, "").isProblem(409, "not confirmed yet");
            assertThat(early.header("Retry-After")).isEqualTo("1");
        } finally {
            Shop.stack.startKafka();
        }

        Shop.awaitStatus(order, "CONFIRMED");
        settled(path(order, "payments"), key, "").is(200);
        Shop.until(
                () -> !consumer.get("/api/v1/users/2/likes").json().get("likes").isEmpty());
        assertThat(consumer.get("/api/v1/products/" + product).text("likes")).isEqualTo("1");
    }

    @Test
    void paymentsDoNotQueueUpBehindAConsumerThatHangs() throws IOException {
        List<String> orders = List.of(confirmedOrder(), confirmedOrder(), confirmedOrder());
        try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
                var cutOff = Shop.startProducer(Map.of("shop.consumer-url", new Client(silent.getLocalPort()).url()))) {
            Client client = Shop.clientOf(cutOff);
            silent.setSoTimeout((int) Shop.AT_MOST.toMillis());
            client.post(path(orders.get(0), "payments"), "").isProblem(503, "does not answer");
            silent.accept().close();

            var probe = client.send("POST", path(orders.get(1), "payments"), Client.newKey(), "");
            try (var unused = silent.accept()) {
                client.post(path(orders.get(2), "payments"), "").isProblem(503, "does not answer");
                assertThat(probe).isNotDone();
                probe.join().isProblem(503, "does not answer");
            }
        }
    }

    @Test
    void openApiDescribesTheApiAndItsKeys() {
        var paths = producer.get("/v3/api-docs").is(200).json().get("paths");

        assertThat(paths.propertyNames())
                .allMatch(path -> path.startsWith("/api/v1/"))
                .hasSize(11);
        var pay = paths.get("/api/v1/orders/{id}/payments").get("post");
        assertThat(pay.get("parameters").findValuesAsString("name")).containsExactly("id", "Idempotency-Key");
        assertThat(pay.get("responses").propertyNames()).contains("200", "202", "402", "409");
        assertThat(consumer.get("/v3/api-docs").is(200).body()).contains("/api/v1/products/");
    }

    private String cart(String cartId, String... lines) {
        return "{'userId':%d,'cartId':'%s','lines':[%s]}".formatted(user, cartId, String.join(",", lines));
    }

    private String confirmedOrder() {
        String order =
                producer.post(ORDERS, cart(Client.newKey(), MUG, TOTE)).is(202).text("orderId");
        Shop.awaitStatus(order, "CONFIRMED");
        return order;
    }

    private static String path(String order, String action) {
        return ORDERS + "/" + order + "/" + action;
    }

    /** Sends the request until the gateway has answered it. */
    private static Reply settled(String path, String key, String body) {
        Shop.until(() -> producer.post(path, key, body).status() != 202);
        return producer.post(path, key, body);
    }

    private static String messageOf(String key) {
        return Shop.sql(producerDatabase)
                .queryForObject(
                        "select unnest(message_ids) from once.idempotency_key where idempotency_key = ?",
                        String.class,
                        key);
    }

    private static List<Received> about(String order, Partner partner) {
        return partner.received().stream()
                .filter(message -> message.data().get("orderId").asString().equals(order))
                .toList();
    }
}
