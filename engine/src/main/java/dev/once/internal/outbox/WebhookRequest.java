package dev.once.internal.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.Destination;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.json.JsonMapper;

/** One attempt's request: a structured CloudEvent, until a hook makes something else of it. */
final class WebhookRequest implements Destination.Request {
    private static final int SHORTEST_SECRET = 6;
    private static final int SHORTEST_SECRET_IN_PATH = 16;
    private static final Pattern SEPARATORS = Pattern.compile("[\\s&;,/=]+");

    private final Route.Webhook route;
    private final MessageView message;
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<String> secrets = new ArrayList<>();
    private URI uri;
    private String method = "POST";
    private byte[] body;

    WebhookRequest(Route.Webhook route, MessageView message) {
        this.route = route;
        this.message = message;
        this.uri = route.url();
        this.body = structured(message);
        headers.put("Content-Type", "application/cloudevents+json; charset=utf-8");
        headers.put("User-Agent", "once");
        headers.put("Idempotency-Key", message.id().toString());
        TraceContext trace = message.stored().trace();
        if (trace != null) {
            trace.addTo(headers::put);
        }
        headers.putAll(route.headers());
        secrets.addAll(route.headers().values());
        route.secrets().forEach(secret -> secrets.add(secret.replace("whsec_", "")));
    }

    @Override
    public URI uri() {
        return uri;
    }

    @Override
    public WebhookRequest uri(URI other) {
        uri = other;
        return this;
    }

    @Override
    public WebhookRequest method(String other) {
        method = other;
        return this;
    }

    @Override
    public WebhookRequest header(String name, String value) {
        headers.put(name, value);
        secrets.add(value);
        return this;
    }

    @Override
    public WebhookRequest body(String contentType, byte[] other) {
        headers.put("Content-Type", contentType);
        body = other;
        return this;
    }

    HttpRequest signedBy(Signer signer) {
        String id = message.id().toString();
        String timestamp = Long.toString(Instant.now().getEpochSecond());
        headers.put("webhook-id", id);
        headers.put("webhook-timestamp", timestamp);
        headers.put("webhook-signature", signer.sign(id, timestamp, body));
        HttpRequest.Builder request = HttpRequest.newBuilder(uri)
                .timeout(route.timeout())
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        headers.forEach(request::header);
        return request.build();
    }

    /** Takes out every credential that this request may have carried, whole or without its scheme or name. */
    String redact(String text) {
        List<String> hidden = new ArrayList<>(secrets);
        hidden.add(Objects.toString(uri.getRawQuery(), ""));
        hidden.add(Objects.toString(uri.getQuery(), ""));
        hidden.addAll(hidden.stream().flatMap(SEPARATORS::splitAsStream).toList());
        SEPARATORS
                .splitAsStream(Objects.toString(uri.getRawPath(), ""))
                .filter(segment -> segment.length() >= SHORTEST_SECRET_IN_PATH)
                .forEach(hidden::add);
        hidden.sort(Comparator.comparingInt(String::length).reversed());
        String redacted = text;
        for (String secret : hidden) {
            if (secret.length() >= SHORTEST_SECRET
                    && !secret.equals(message.id().toString())) {
                redacted = redacted.replace(secret, "[secret]");
            }
        }
        return redacted;
    }

    private static byte[] structured(MessageView message) {
        StoredMessage stored = message.stored();
        ByteArrayOutputStream out = new ByteArrayOutputStream(stored.data().length + 320);
        try (JsonGenerator event = JsonMapper.shared().createGenerator(out)) {
            event.writeStartObject()
                    .writeStringProperty("specversion", "1.0")
                    .writeStringProperty("id", stored.id().toString())
                    .writeStringProperty("source", stored.source())
                    .writeStringProperty("type", stored.type())
                    .writeStringProperty("time", stored.time().toString())
                    .writeStringProperty("datacontenttype", "application/json");
            String key = message.key();
            if (key != null && !key.isEmpty()) {
                event.writeStringProperty("partitionkey", key);
            }
            TraceContext trace = stored.trace();
            if (trace != null) {
                trace.addTo(event::writeStringProperty);
            }
            event.writeName("data")
                    .writeRawValue(new String(stored.data(), UTF_8))
                    .writeEndObject();
        }
        return out.toByteArray();
    }
}
