package dev.once.shop.producer.reads;

import dev.once.shop.producer.Refusal;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpStatus;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.stereotype.Component;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;

/** Asks the consumer what came of the shop's events. Each read throws a 503 {@link Refusal} if it gets no answer. */
@Component
public class ConsumerReads {
    private static final Logger log = LoggerFactory.getLogger(ConsumerReads.class);

    // Short, since a payment holds a database connection while it asks.
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private final RestClient consumer;
    private final Semaphore probe = new Semaphore(1);
    private volatile boolean away;

    public record OrderStatus(String status, @Nullable String reason) {}

    public record Product(long stock, long likes) {}

    record Likes(List<Like> likes) {}

    record Like(long productId) {}

    ConsumerReads(@Value("${shop.consumer-url}") String url, @Value("${shop.consumer-key:}") String key) {
        var requests = new JdkClientHttpRequestFactory(HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(TIMEOUT)
                .build());
        requests.setReadTimeout(TIMEOUT);
        RestClient.Builder client = RestClient.builder().baseUrl(url).requestFactory(requests);
        if (!key.isEmpty()) {
            client.defaultHeaders(headers -> headers.setBearerAuth(key));
        }
        consumer = client.build();
    }

    /** Empty until the consumer has decided on the order. */
    public Optional<OrderStatus> order(String orderId) {
        return get(OrderStatus.class, "/api/v1/orders/{id}", orderId);
    }

    public Optional<Product> product(long productId) {
        return get(Product.class, "/api/v1/products/{id}", productId);
    }

    /** Which of the products 1 to {@code lastProduct} the user likes. */
    public Set<Long> liked(long userId, int lastProduct) {
        return get(Likes.class, "/api/v1/users/{id}/likes?after=0&limit={limit}", userId, lastProduct).stream()
                .flatMap(page -> page.likes().stream())
                .map(Like::productId)
                .collect(Collectors.toSet());
    }

    // While the consumer is away, one request at a time finds out whether it is back. Otherwise the retries of payments
    // would fill the connection pool with their waiting.
    private <T> Optional<T> get(Class<T> type, String path, Object... values) {
        boolean probing = away;
        if (probing && !probe.tryAcquire()) {
            throw unavailable();
        }
        try {
            Optional<T> answer = ask(type, path, values);
            away = false;
            return answer;
        } catch (RestClientException e) {
            away = true;
            log.warn("The consumer does not answer. Check shop.consumer-url and shop.consumer-key: {}", e.toString());
            throw unavailable();
        } finally {
            if (probing) {
                probe.release();
            }
        }
    }

    private <T> Optional<T> ask(Class<T> type, String path, Object... values) {
        try {
            return Optional.ofNullable(
                    consumer.get().uri(path, values).retrieve().body(type));
        } catch (HttpClientErrorException.NotFound e) {
            return Optional.empty();
        }
    }

    private static Refusal unavailable() {
        return Refusal.notYet(
                HttpStatus.SERVICE_UNAVAILABLE, "The service that keeps orders and stock does not answer.");
    }
}
