package dev.once.internal.outbox;

import dev.once.Destination;
import dev.once.internal.database.Text;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** A partner's reply to one attempt. */
final class Answer implements Destination.Reply {
    private static final int EXCERPT_LENGTH = 1000;
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofDays(7);

    private final int status;
    private final Optional<String> retryAfter;
    private final BoundedBody.Read body;
    private final UnaryOperator<String> redaction;
    private final JsonMapper json;

    Answer(HttpResponse.ResponseInfo head, BoundedBody.Read body, UnaryOperator<String> redaction, JsonMapper json) {
        this.status = head.statusCode();
        this.retryAfter = head.headers().firstValue("Retry-After");
        this.body = body;
        this.redaction = redaction;
        this.json = json;
    }

    @Override
    public int status() {
        return status;
    }

    @Override
    public String body() {
        return new String(body.bytes(), StandardCharsets.UTF_8);
    }

    @Override
    public String redactedBody() {
        return redaction.apply(body());
    }

    @Override
    public <T> T body(Class<T> type) {
        return json.readValue(body.bytes(), type);
    }

    Verdict verdict() {
        return Verdict.of(status, retryAfter.isPresent());
    }

    boolean brokeOff() {
        return body.brokeOff();
    }

    /** For the row. Partners echo requests in their errors, so secrets are taken out. */
    @Nullable
    String excerpt() {
        return body.bytes().length == 0 ? null : safe(body());
    }

    String safe(String text) {
        return Text.excerpt(redaction.apply(text), EXCERPT_LENGTH);
    }

    /** Zero if the partner named no time, or none that can be read. */
    Duration retryAfter() {
        String value = retryAfter.orElse("0").strip();
        Duration told;
        try {
            told = value.matches("\\d+(\\.\\d+)?")
                    ? Duration.ofMillis((long) (Double.parseDouble(value) * 1000))
                    : Duration.between(Instant.now(), ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME));
        } catch (DateTimeParseException e) {
            return Duration.ZERO;
        }
        return told.compareTo(LONGEST_RETRY_AFTER) > 0 ? LONGEST_RETRY_AFTER : told;
    }
}
