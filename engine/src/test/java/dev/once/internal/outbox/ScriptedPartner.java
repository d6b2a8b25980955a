package dev.once.internal.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.once.stack.sandbox.SandboxPartner;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An HTTP server that answers as a test tells it, and keeps each request. */
final class ScriptedPartner implements AutoCloseable {
    static final String SECRET = SandboxPartner.newSecret();

    record Request(String method, String uri, Headers headers, String body, long nanos) {
        String id() {
            return headers.getFirst("webhook-id");
        }

        JsonNode data() {
            return JsonMapper.shared().readTree(body).path("data");
        }
    }

    interface Script {
        void answer(Request request, HttpExchange exchange) throws Exception;
    }

    final List<Request> requests = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    ScriptedPartner(Script script) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                Request request = new Request(
                        exchange.getRequestMethod(),
                        exchange.getRequestURI().toString(),
                        exchange.getRequestHeaders(),
                        new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                        System.nanoTime());
                requests.add(request);
                script.answer(request, exchange);
            } catch (Exception e) {
                throw new IOException(e);
            }
        });
        server.setExecutor(threads);
        server.start();
    }

    static void answer(HttpExchange exchange, int status) throws IOException {
        exchange.sendResponseHeaders(status, -1);
    }

    static void answer(HttpExchange exchange, int status, String body) throws IOException {
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/hook";
    }

    Map<String, String> settings(String destination, boolean deduplicates) {
        String prefix = "once.destinations." + destination + ".";
        return Map.of(prefix + "url", url(), prefix + "secret", SECRET, prefix + "deduplicates", "" + deduplicates);
    }

    List<Request> requestsFor(Object id) {
        return requests.stream()
                .filter(request -> request.id().equals(id.toString()))
                .toList();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
