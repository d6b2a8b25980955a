package dev.once.internal.outbox;

import static dev.once.internal.outbox.DeliveryStatus.DELIVERED;
import static dev.once.internal.outbox.DeliveryStatus.FAILED;
import static dev.once.internal.outbox.DeliveryStatus.HELD;
import static dev.once.internal.outbox.DeliveryStatus.UNKNOWN;
import static dev.once.internal.outbox.ScriptedPartner.answer;
import static dev.once.internal.outbox.Service.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import dev.once.Destination;
import dev.once.internal.cause.CauseScope;
import dev.once.internal.database.Database;
import dev.once.stack.sandbox.SandboxGateway;
import dev.once.stack.sandbox.SandboxPartner;
import io.cloudevents.CloudEvent;
import io.cloudevents.jackson.JsonFormat;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class WebhookTest {

    record Payment(String orderId, long amount) {}

    @Test
    void clientsThatAreNotOursAcceptTheRequestUnderEitherSecret() throws Exception {
        String newSecret = SandboxPartner.newSecret();
        try (ScriptedPartner partner = new ScriptedPartner((request, exchange) -> answer(exchange, 204));
                Service service = Service.builder()
                        .set(partner.settings("erp", false))
                        .set("once.destinations.erp.secret", newSecret + ", " + ScriptedPartner.SECRET)
                        .set("once.destinations.erp.headers.X-Tenant", "north")
                        .start()) {
            UUID id = CauseScope.within(
                    new TestCause(UUID.randomUUID(), false),
                    () -> service.send("erp", "주문 \"1\"", Map.of("name", "가")));
            Delivery delivery = service.await(id, DELIVERED);

            ScriptedPartner.Request request = partner.requests.get(0);
            for (String secret : List.of(newSecret, ScriptedPartner.SECRET)) {
                new Webhook(secret).verify(request.body(), HttpHeaders.of(request.headers(), (name, value) -> true));
            }
            CloudEvent event = new JsonFormat().deserialize(request.body().getBytes(UTF_8));
            assertThat(event.getId())
                    .isEqualTo(id.toString())
                    .isEqualTo(request.headers().getFirst("Idempotency-Key"));
            assertThat(event.getSource()).hasToString("shop");
            assertThat(event.getTime().toInstant()).isEqualTo(delivery.createdAt());
            assertThat(event.getExtension("partitionkey")).isEqualTo("주문 \"1\"");
            assertThat(event.getData().toBytes()).asString(UTF_8).isEqualTo("{\"name\":\"가\"}");
            assertThat(request.headers().getFirst("traceparent")).isEqualTo(TestCause.PARENT);
            assertThat(request.headers().getFirst("X-Tenant")).isEqualTo("north");
        }
    }

    @Test
    void aHookShapesTheRequestAndNoSecretReachesARow() throws Exception {
        AtomicInteger calls = new AtomicInteger();
        Destination erp = Destination.named("erp").beforeRequest((message, request) -> {
            if (calls.incrementAndGet() == 1) {
                throw new IllegalStateException("client secret hunter2-oauth was refused");
            }
            request.method("PUT")
                    .uri(URI.create(request.uri() + "/" + message.key() + "?key=hunter2-query"))
                    .header("Authorization", "Bearer hunter2-token")
                    .body("text/plain", message.data(String.class).getBytes(UTF_8));
        });
        try (ScriptedPartner partner = new ScriptedPartner((request, exchange) ->
                        answer(exchange, 400, "bad\0 hunter2-token hunter2-header at " + request.uri()));
                Service service = Service.builder()
                        .set(partner.settings("erp", false))
                        .set("once.destinations.erp.headers.X-Key", "hunter2-header")
                        .bean(Destination.class, erp)
                        .start()) {
            Delivery failed = service.await(service.send("erp", "7", "plain"), FAILED);

            ScriptedPartner.Request request = partner.requests.get(0);
            assertThat(request.method() + " " + request.uri() + " " + request.body())
                    .isEqualTo("PUT /hook/7?key=hunter2-query plain");
            new Webhook(ScriptedPartner.SECRET)
                    .verify("plain", HttpHeaders.of(request.headers(), (name, value) -> true));
            assertThat(failed.attempts()).isEqualTo(2);
            assertThat(failed.replyBody()).startsWith("bad");
            assertThat(failed.toString() + service.deliveries.status()).doesNotContain("hunter2");
        }
    }

    @Test
    void aReplyHandlerCommitsOnceWithTheDeliveryAndMayTakeADecline() {
        AtomicReference<Service> running = new AtomicReference<>();
        AtomicInteger crashes = new AtomicInteger();
        Destination settling = Destination.named("gateway").onReply((message, reply) -> {
            String orderId = message.data(Payment.class).orderId();
            running.get().jdbc.update("insert into settled values (?)", orderId + " " + reply.status());
            if (orderId.equals("crashing") && crashes.incrementAndGet() == 1) {
                throw new IllegalStateException("a bug");
            }
            return reply.status() == 402 && reply.body(Map.class).containsKey("reason");
        });
        try (SandboxGateway gateway = SandboxGateway.start();
                Service service = Service.builder()
                        .set(gateway.partner().settings())
                        .bean(Destination.class, settling)
                        .start()) {
            running.set(service);
            service.jdbc.execute("create table settled (what text)");
            gateway.loseNextAnswers(1);

            service.await(pay(service, "lost", 5), DELIVERED);
            service.await(pay(service, "crashing", 5), DELIVERED);
            service.await(pay(service, "declined", 1402), DELIVERED);
            service.await(pay(service, "invalid", -1), FAILED);

            assertThat(service.jdbc.queryForList("select what from settled", String.class))
                    .containsExactly("lost 200", "crashing 200", "declined 402");
            assertThat(gateway.partner().repeats()).isEqualTo(2);
            assertThat(gateway.charged("lost") + gateway.charged("crashing")).isEqualTo(10);
        }
    }

    @Test
    void aFailingReplyHandlerNeverSendsTwiceToAReceiverThatDoesNotDeduplicate() throws Exception {
        Destination broken = Destination.named("erp").onReply((message, reply) -> {
            throw new IllegalStateException("a bug");
        });
        try (ScriptedPartner partner = new ScriptedPartner((request, exchange) -> answer(exchange, 200));
                Service service = Service.builder()
                        .set(partner.settings("erp", false))
                        .bean(Destination.class, broken)
                        .start()) {
            assertThat(service.await(service.send("erp", "k", 1), UNKNOWN).error())
                    .contains("a bug");
            assertThat(partner.requests).hasSize(1);
        }
    }

    @Test
    void aHangingDestinationAndAFailingKeyHoldUpNoOther() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        MeterRegistry meters = new SimpleMeterRegistry();
        try (ScriptedPartner hanging = new ScriptedPartner((request, exchange) -> release.await());
                ScriptedPartner picky = new ScriptedPartner(
                        (request, exchange) -> answer(exchange, request.body().contains("\"k0\"") ? 503 : 200));
                Service service = Service.builder()
                        .set(hanging.settings("hanging", true))
                        .set(picky.settings("picky", true))
                        .set("once.destinations.hanging.concurrency", 3)
                        .set("once.destinations.hanging.timeout", "5m")
                        .bean(MeterRegistry.class, meters)
                        .start()) {
            service.sendNumbers("hanging", 100, 100);
            service.sendNumbers("picky", 10_000, 1);
            service.sendNumbers("picky", 101, 101);

            eventually(() -> assertThat(
                            meters.counter("once.outbox.attempts", "destination", "picky", "outcome", "delivered")
                                    .count())
                    .isEqualTo(100));
            eventually(() -> assertThat(hanging.requests).hasSize(3));
            service.context.getBean(MeterBinder.class).bindTo(meters);
            assertThat(meters.get("once.outbox.backlog")
                            .tags("destination", "picky", "status", "held")
                            .gauge()
                            .value())
                    .isEqualTo(10_000);
            assertThat(meters.get("once.outbox.oldest.age")
                            .tag("destination", "hanging")
                            .gauge()
                            .value())
                    .isPositive();

            List<Delivery> listed = new ArrayList<>(service.deliveries.list(DeliveryFilter.of("picky", HELD), null, 3));
            listed.addAll(service.deliveries.list(
                    DeliveryFilter.of("picky", HELD), listed.get(2).cursor(), 2));
            assertThat(listed).extracting(Delivery::data).containsExactly("1", "2", "3", "4", "5");
            assertThat(service.deliveries.apply(DeliveryAction.DISCARD, DeliveryFilter.of("picky")))
                    .isGreaterThanOrEqualTo(10_000);
            assertThat(picky.requests.stream().map(ScriptedPartner.Request::id).distinct())
                    .hasSize(101);
            release.countDown();
        }
    }

    @Test
    void theRateHoldsAndDeliveredRowsGoAfterTheirRetention() throws Exception {
        try (ScriptedPartner partner = new ScriptedPartner((request, exchange) -> answer(exchange, 200));
                Service service = Service.builder()
                        .set(partner.settings("erp", true))
                        .set("once.destinations.erp.rate", 20)
                        .start()) {
            long began = System.nanoTime();
            service.sendNumbers("erp", 22, 22);
            service.awaitEmpty("erp");
            assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));

            service.jdbc.update("update once.outbox set status_at = now() - (data::int + 24.5) * interval '1 day'");
            new DeliveryPruner(service.context.getBean(Routes.class), service.context.getBean(Database.class)).step();
            eventually(() -> assertThat(service.jdbc.queryForObject("select count(*) from once.outbox", Long.class))
                    .isEqualTo(21));
        }
    }

    private static UUID pay(Service service, String orderId, long amount) {
        return service.transaction.execute(
                tx -> service.outbox.send("gateway", "payment.requested", orderId, new Payment(orderId, amount)));
    }
}
