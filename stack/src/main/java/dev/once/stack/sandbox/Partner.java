package dev.once.stack.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A running sandbox partner: it checks each signature and counts what it gets. {@code GET /stats} gives the counts. */
public final class Partner implements AutoCloseable {
    private static final int KEPT = 10_000;
    private static final int MAX_BODY_BYTES = 10 << 20;

    static {
        // Without it the JDK's server holds each body back until the headers are acknowledged, for 40 ms.
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    }

    /** What a partner does with a sound message. {@code take} records it. */
    interface Business {
        Answer answer(Received received, Runnable take) throws InterruptedException;
    }

    private final String name;
    private final String secret;
    private final boolean deduplicating;
    private final Consumer<Received> onEffect;
    private final Business business;
    private final Verifier verifier;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicLong requests = new AtomicLong();
    private final AtomicLong badSignatures = new AtomicLong();
    private final AtomicLong faultsFired = new AtomicLong();
    private final IdSet seen = new IdSet();
    private final Map<String, Long> effectsByType = new TreeMap<>();
    private final Deque<Received> latest = new ArrayDeque<>();
    private long repeats;
    private volatile Faults faults;

    Partner(SandboxPartner settings, Business business) {
        this.name = settings.name;
        this.secret = settings.secret;
        this.deduplicating = settings.deduplicating;
        this.onEffect = settings.onEffect;
        this.faults = settings.faults;
        this.business = business;
        this.verifier = new Verifier(secret);
        try {
            server = HttpServer.create(new InetSocketAddress(settings.address, settings.port), 1024);
        } catch (IOException e) {
            throw new UncheckedIOException("Sandbox partner " + name + " cannot listen on port " + settings.port, e);
        }
        server.createContext("/", this::serve);
        server.setExecutor(threads);
        server.start();
    }

    public String name() {
        return name;
    }

    public String url() {
        return "http://" + InetAddress.getLoopbackAddress().getHostAddress() + ":"
                + server.getAddress().getPort() + "/" + name;
    }

    public String secret() {
        return secret;
    }

    /** The settings that make a service send here. */
    public Map<String, String> settings() {
        String prefix = "once.destinations." + name + ".";
        return Map.of(
                prefix + "url",
                url(),
                prefix + "secret",
                secret,
                prefix + "deduplicates",
                String.valueOf(deduplicating));
    }

    public void faults(Faults faults) {
        this.faults = faults;
    }

    public long requests() {
        return requests.get();
    }

    public long badSignatures() {
        return badSignatures.get();
    }

    /** How many requests were failed on purpose, or lost their answer. */
    public long faultsFired() {
        return faultsFired.get();
    }

    /** How many messages came with an id that was taken before. Without deduplication each is a second effect. */
    public synchronized long repeats() {
        return repeats;
    }

    public synchronized long effects() {
        return effectsByType.values().stream().mapToLong(Long::longValue).sum();
    }

    public synchronized long effects(String type) {
        return effectsByType.getOrDefault(type, 0L);
    }

    /** The last 10,000 messages that took effect, oldest first. */
    public synchronized List<Received> received() {
        return List.copyOf(latest);
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer = exchange.getRequestMethod().equals("GET") ? stats() : answer(exchange);
            if (answer.equals(Answer.LOST)) {
                faultsFired.incrementAndGet();
                return;
            }
            byte[] body = answer.body().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
            if (body.length > 0) {
                exchange.getResponseBody().write(body);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Answer answer(HttpExchange exchange) throws IOException, InterruptedException {
        byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES);
        Faults now = faults;
        SplittableRandom dice = new SplittableRandom(now.seed() * 1_000_003 + requests.incrementAndGet());
        if (!verifier.accepts(exchange.getRequestHeaders(), body)) {
            badSignatures.incrementAndGet();
            return new Answer(401, "{\"error\":\"the signature is wrong\"}");
        }
        if (dice.nextDouble() < now.slowShare()) {
            Thread.sleep(now.delay().toMillis());
        }
        if (dice.nextDouble() < now.failingShare()) {
            faultsFired.incrementAndGet();
            return new Answer(dice.nextBoolean() ? 503 : 500, "");
        }
        JsonNode event;
        try {
            event = JsonMapper.shared().readTree(body);
        } catch (JacksonException e) {
            return new Answer(400, "{\"error\":\"the body is not JSON\"}");
        }
        Received received = new Received(
                exchange.getRequestHeaders().getFirst("webhook-id"),
                event.path("type").asString(""),
                event.path("partitionkey").stringValueOpt().orElse(null),
                event.path("data"));
        Answer answer = business.answer(received, () -> take(received));
        return dice.nextDouble() < now.lostShare() ? Answer.LOST : answer;
    }

    private synchronized void take(Received received) {
        if (!seen.add(received.id())) {
            repeats++;
            if (deduplicating) {
                return;
            }
        }
        effectsByType.merge(received.type(), 1L, Long::sum);
        latest.add(received);
        if (latest.size() > KEPT) {
            latest.remove();
        }
        onEffect.accept(received);
    }

    private synchronized Answer stats() {
        return new Answer(
                200,
                JsonMapper.shared()
                        .createObjectNode()
                        .put("name", name)
                        .put("requests", requests())
                        .put("effects", effects())
                        .put("repeats", repeats)
                        .put("badSignatures", badSignatures())
                        .put("faultsFired", faultsFired())
                        .set("effectsByType", JsonMapper.shared().valueToTree(effectsByType))
                        .toString());
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
