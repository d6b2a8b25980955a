package dev.once.internal.outbox;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Turns a destination's settings into a route. An error names the setting and never its value, which may be a secret. */
final class RouteCheck {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,62}");
    private static final Pattern TOPIC = Pattern.compile("(?!\\.{1,2}$)[A-Za-z0-9._-]{1,249}");
    private static final Pattern OWN_HEADER =
            Pattern.compile("webhook-(id|timestamp|signature)|idempotency-key|ce_(id|source|type|time|specversion)");
    private static final int DEFAULT_CONCURRENCY = 16;
    private static final int MIN_KEY_BYTES = 16;

    private final String name;
    private final DestinationSettings settings;

    RouteCheck(String name, DestinationSettings settings) {
        this.name = name;
        this.settings = settings;
    }

    Route route() {
        require(NAME.matcher(name).matches(), "", "needs a name of up to 63 letters, digits, dots and hyphens");
        double rate = requireNonNullElse(settings.rate(), Double.POSITIVE_INFINITY);
        require(rate > 0, ".rate", "must be above zero, in messages a second");
        require(
                settings.timeout().toMillis() >= 100 && settings.timeout().toSeconds() <= 3600,
                ".timeout",
                "must be from 100ms to 1h. Give its unit, as in 10s");
        Duration retention = settings.retention();
        require(
                retention == null || retention.isZero() || (retention.toSeconds() >= 1 && retention.toDays() <= 36_500),
                ".retention",
                "must be 0, or from 1s to 36500d. Give its unit, as in 45d");
        settings.headers()
                .keySet()
                .forEach(header -> require(
                        !OWN_HEADER.matcher(header.toLowerCase(Locale.ROOT)).matches(),
                        ".headers." + header,
                        "is set by the outbox for each message"));
        String topic = requireNonNullElse(settings.topic(), "").strip();
        String url = requireNonNullElse(settings.url(), "").strip();
        require(topic.isEmpty() != url.isEmpty(), "", "needs either a topic or a url, and not both");
        return url.isEmpty() ? topic(topic, rate) : webhook(url, rate);
    }

    private Route topic(String topic, double rate) {
        require(TOPIC.matcher(topic).matches(), ".topic", "must be up to 249 letters, digits, '.', '_' and '-'");
        require(settings.secret().isEmpty(), ".secret", "is for a url, not a topic");
        require(settings.concurrency() == null, ".concurrency", "is for a url, not a topic");
        require(
                !Boolean.FALSE.equals(settings.deduplicates()),
                ".deduplicates",
                "cannot be false for a topic, which is retried until it answers");
        return new Route.Topic(
                name,
                topic,
                Map.copyOf(settings.headers()),
                rate,
                settings.timeout(),
                requireNonNullElse(settings.retention(), Duration.ZERO));
    }

    private Route webhook(String url, double rate) {
        require(
                accepts(() -> HttpRequest.newBuilder(URI.create(url)))
                        && URI.create(url).getPort() <= 0xFFFF,
                ".url",
                "must be an http or https URL");
        URI uri = URI.create(url);
        require(
                uri.getRawUserInfo() == null,
                ".url",
                "cannot hold a user and password. Give them as headers.Authorization");
        List<String> secrets = settings.secret().stream().map(String::strip).toList();
        require(
                secrets.size() == 1 || secrets.size() == 2,
                ".secret",
                "must be the key that signs requests, or two with a comma between them while rotating");
        secrets.forEach(
                secret -> require(
                        accepts(() -> Signer.key(secret)) && Signer.key(secret).length >= MIN_KEY_BYTES,
                        ".secret",
                        "must be whsec_ and at least 16 bytes in base64. Make one with: echo whsec_$(openssl rand -base64 32)"));
        settings.headers()
                .forEach((header, value) -> require(
                        accepts(() -> HttpRequest.newBuilder().header(header, value)),
                        ".headers." + header,
                        "is not a header that a request may carry"));
        int concurrency = requireNonNullElse(settings.concurrency(), DEFAULT_CONCURRENCY);
        require(concurrency >= 1 && concurrency <= 1000, ".concurrency", "must be from 1 to 1000");
        return new Route.Webhook(
                name,
                uri,
                secrets,
                Boolean.TRUE.equals(settings.deduplicates()),
                Map.copyOf(settings.headers()),
                rate,
                concurrency,
                settings.timeout(),
                requireNonNullElse(settings.retention(), Route.DEFAULT_RETENTION));
    }

    // The exception is dropped, since its message quotes the value.
    private static boolean accepts(Runnable parser) {
        try {
            parser.run();
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private void require(boolean holds, String setting, String problem) {
        if (!holds) {
            throw new IllegalStateException("once.destinations." + name + setting + " " + problem);
        }
    }
}
