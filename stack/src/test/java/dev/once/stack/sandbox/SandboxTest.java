package dev.once.stack.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.standardwebhooks.Webhook;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SandboxTest {
    private final HttpClient http = HttpClient.newHttpClient();

    @Test
    void aRepeatIsASecondEffectOnlyWithoutDeduplication() throws Exception {
        try (Partner careful = SandboxPartner.named("erp").deduplicating(true).start();
                Partner careless = SandboxPartner.named("mail").start()) {
            for (int i = 0; i < 2; i++) {
                pay(careful, careful.secret(), "m-1", 5);
                pay(careless, careless.secret(), "m-1", 5);
            }
            assertThat(careful.effects()).isEqualTo(1);
            assertThat(careless.effects()).isEqualTo(2);
            assertThat(careless.repeats()).isEqualTo(1);
        }
    }

    @Test
    void anotherSecretIsRefused() throws Exception {
        try (Partner erp = SandboxPartner.named("erp").start()) {
            assertThat(pay(erp, SandboxPartner.newSecret(), "m-1", 5).statusCode())
                    .isEqualTo(401);
            assertThat(erp.effects()).isZero();
        }
    }

    @Test
    void theGatewayChargesOnceWhenItsAnswerIsLostAndRepeatsADecline() throws Exception {
        try (SandboxGateway gateway = SandboxGateway.start()) {
            Partner partner = gateway.partner();
            gateway.loseNextAnswers(1);
            assertThatIOException().isThrownBy(() -> pay(partner, partner.secret(), "m-1", 5));
            assertThat(pay(partner, partner.secret(), "m-1", 5).body()).contains("approved");
            gateway.declineNext(1);
            assertThat(pay(partner, partner.secret(), "m-2", 5).statusCode()).isEqualTo(402);
            assertThat(pay(partner, partner.secret(), "m-2", 5).statusCode()).isEqualTo(402);
            assertThat(gateway.charged("o-1")).isEqualTo(5);
        }
    }

    @Test
    void idsAreRememberedAsTheSetGrows() {
        IdSet ids = new IdSet();
        assertThat(IntStream.range(0, 10_000)
                        .filter(i -> ids.add("m-" + i % 5000))
                        .count())
                .isEqualTo(5000);
    }

    private HttpResponse<String> pay(Partner partner, String secret, String id, long amount) throws Exception {
        String body = "{\"type\":\"payment.requested\",\"data\":{\"orderId\":\"o-1\",\"amount\":" + amount + "}}";
        long now = Instant.now().getEpochSecond();
        return http.send(
                HttpRequest.newBuilder(URI.create(partner.url()))
                        .header("webhook-id", id)
                        .header("webhook-timestamp", Long.toString(now))
                        .header("webhook-signature", new Webhook(secret).sign(id, now, body))
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
