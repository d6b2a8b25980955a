package dev.once.internal.outbox;

import static dev.once.internal.outbox.DeliveryStatus.DELIVERED;
import static dev.once.internal.outbox.DeliveryStatus.HELD;
import static dev.once.internal.outbox.DeliveryStatus.RETRYING;
import static dev.once.internal.outbox.ScriptedPartner.answer;
import static dev.once.internal.outbox.Service.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.once.stack.Ports;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each message's data says how its first attempt is answered. Later attempts get 200. */
class AnswersTest {
    private static ScriptedPartner partner;
    private static Service service;

    @BeforeAll
    static void start() throws Exception {
        partner = new ScriptedPartner(AnswersTest::act);
        service = Service.builder()
                .set(partner.settings("careful", true))
                .set(partner.settings("careless", false))
                .set(partner.settings("hasty-careful", true))
                .set(partner.settings("hasty-careless", false))
                .set(partner.settings("away", false))
                .set("once.destinations.away.url", "http://127.0.0.1:" + Ports.free())
                .set("once.destinations.hasty-careful.timeout", "1s")
                .set("once.destinations.hasty-careless.timeout", "1s")
                .start();
    }

    @AfterAll
    static void stop() {
        service.close();
        partner.close();
    }

    private static void act(ScriptedPartner.Request request, HttpExchange exchange) throws Exception {
        String order =
                partner.requestsFor(request.id()).size() == 1 ? request.data().asString() : "200";
        switch (order) {
            case "break" -> exchange.close();
            case "hang" -> new CountDownLatch(1).await();
            case "endless" -> {
                exchange.sendResponseHeaders(200, 0);
                while (true) {
                    exchange.getResponseBody().write(new byte[8192]);
                }
            }
            case "unfinished" -> {
                answer(exchange, 200, "a");
                exchange.getResponseBody().flush();
                new CountDownLatch(1).await();
            }
            default -> {
                if (order.contains(" after ")) {
                    exchange.getResponseHeaders().set("Retry-After", order.substring(10));
                }
                exchange.getResponseHeaders().set("Location", partner.url());
                answer(exchange, Integer.parseInt(order.substring(0, 3)));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "careless, 200, delivered, 1",
        "careless, 204, delivered, 1",
        "careless, 429, delivered, 2",
        "careless, 503, delivered, 2",
        "careless, 409 after 0, delivered, 2",
        "careless, 409, failed, 1",
        "careless, 500, unknown, 1",
        "careful, 500, delivered, 2",
        "careless, break, unknown, 1",
        "careful, break, delivered, 2",
        "hasty-careless, hang, unknown, 1",
        "hasty-careful, hang, delivered, 2",
        "careful, 302, failed, 1",
        "careful, 307, failed, 1",
        "careful, 422, failed, 1",
        "careless, endless, delivered, 1",
        "hasty-careless, unfinished, delivered, 1"
    })
    void eachAnswerHasItsOutcome(String destination, String answer, String status, int attempts) {
        UUID id = service.send(destination, destination + answer, answer);

        assertThat(service.await(id, DeliveryStatus.labelled(status)).attempts())
                .isEqualTo(attempts);
        List<ScriptedPartner.Request> requests = partner.requestsFor(id);
        assertThat(requests)
                .hasSize(attempts)
                .allMatch(request -> request.body().equals(requests.get(0).body()));
    }

    @Test
    void aRetryComesNoSoonerThanTold() {
        UUID id = service.send("careless", "told", "429 after 1");
        service.await(id, DELIVERED);

        List<ScriptedPartner.Request> requests = partner.requestsFor(id);
        assertThat(Duration.ofNanos(requests.get(1).nanos() - requests.get(0).nanos()))
                .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void aRetryAfterMayBeADate() {
        UUID id = service.send("careless", "dated", "503 after Fri, 01 Jan 2100 00:00:00 GMT");

        assertThat(service.await(id, RETRYING).statusAt())
                .isAfter(service.delivery(id).createdAt().plusSeconds(86_400));
    }

    @Test
    void withNoConnectionABacklogWaitsAndIsHardlyTouched() {
        service.sendNumbers("away", 2000, 2000);

        eventually(() -> assertThat(service.status("away").count(RETRYING)).isGreaterThan(40));
        DestinationStatus status = service.status("away");
        assertThat(status.trouble()).startsWith("No connection");
        assertThat(status.count(DeliveryStatus.PENDING)).isGreaterThan(1500);
        assertThat(status.count(DeliveryStatus.UNKNOWN) + status.count(DeliveryStatus.FAILED))
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"401", "403", "410"})
    void aLockOutPausesTheDestinationAndLosesNothing(String answer) {
        UUID first = service.send("careless", answer, answer);
        eventually(() -> assertThat(service.status("careless").pausedReason()).contains(answer));
        UUID second = service.send("careless", answer, "200");
        assertThat(service.delivery(first).status()).isEqualTo(DeliveryStatus.READY);

        assertThat(service.deliveries.resume("careless")).isTrue();

        service.await(second, DELIVERED);
        assertThat(service.delivery(first).status()).isEqualTo(DELIVERED);
    }

    @ParameterizedTest
    @CsvSource({"RESEND, delivered, 2", "MARK_DELIVERED, delivered, 1", "DISCARD, discarded, 1"})
    void anUnknownMessageHoldsItsKeyUntilAnOperatorDecides(DeliveryAction action, String ends, int requests) {
        UUID doubtful = service.send("careless", action.name(), "500");
        UUID follower = service.send("careless", action.name(), "200");
        service.await(doubtful, DeliveryStatus.UNKNOWN);
        service.await(follower, HELD);
        service.await(service.send("careless", "another key", "200"), DELIVERED);
        DeliveryFilter filter = Service.only(doubtful);

        assertThat(service.deliveries.count(action, filter)).isEqualTo(1);
        assertThat(partner.requestsFor(follower)).isEmpty();
        assertThat(service.deliveries.apply(action, filter)).isEqualTo(1);

        service.await(follower, DELIVERED);
        assertThat(service.delivery(doubtful).status().label()).isEqualTo(ends);
        assertThat(partner.requestsFor(doubtful)).hasSize(requests);
        assertThat(service.deliveries.apply(action, filter)).isZero();
    }
}
