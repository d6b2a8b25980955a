package dev.once.shop.producer;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A client of one service. In a body, ' stands for ". */
record Client(String url, String apiKey) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Reply(int status, HttpHeaders headers, String body) {
        JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }

        String text(String field) {
            return json().path(field).asString("");
        }

        String header(String name) {
            return headers.firstValue(name).orElse(null);
        }

        Reply is(int expected) {
            assertThat(status).as(body).isEqualTo(expected);
            return this;
        }

        Reply isProblem(int expected, String detail) {
            assertThat(is(expected).header("Content-Type")).startsWith("application/problem+json");
            assertThat(text("detail")).contains(detail);
            return this;
        }
    }

    Client(int port) {
        this("http://127.0.0.1:" + port, null);
    }

    static String newKey() {
        return UUID.randomUUID().toString();
    }

    /** Starts all of the requests before it waits for any. */
    static List<Reply> atOnce(int count, IntFunction<CompletableFuture<Reply>> request) {
        return IntStream.range(0, count).mapToObj(request).toList().stream()
                .map(CompletableFuture::join)
                .toList();
    }

    Client as(String key) {
        return new Client(url, key);
    }

    Reply get(String path) {
        return send("GET", path, null, "").join();
    }

    Reply post(String path, String body) {
        return post(path, newKey(), body);
    }

    Reply post(String path, String key, String body) {
        return send("POST", path, key, body).join();
    }

    CompletableFuture<Reply> send(String method, String path, String key, String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .timeout(Shop.AT_MOST)
                .method(method, BodyPublishers.ofString(body.replace('\'', '"')));
        if (!body.isEmpty()) {
            request.header("Content-Type", "application/json");
        }
        if (key != null) {
            request.header("Idempotency-Key", key);
        }
        if (apiKey != null) {
            request.header("Authorization", "Bearer " + apiKey);
        }
        return HTTP.sendAsync(request.build(), BodyHandlers.ofString())
                .thenApply(response -> new Reply(response.statusCode(), response.headers(), response.body()));
    }
}
