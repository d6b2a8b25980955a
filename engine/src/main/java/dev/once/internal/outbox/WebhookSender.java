package dev.once.internal.outbox;

import dev.once.Destination;
import dev.once.internal.database.Failures;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Makes one attempt at a partner. The JDK's client follows no redirect, and never repeats a POST by itself. */
final class WebhookSender {
    static final String NO_CONNECTION = "No connection";

    // A firewall forgets an idle connection without a word, and the next request on it would end in doubt.
    private static final long LONGEST_IDLE_NANOS = TimeUnit.SECONDS.toNanos(60);

    private final Route.Webhook route;
    private final Destination.@Nullable RequestHook hook;
    private final @Nullable Replies replies;
    private final JsonMapper json;
    private final Signer signer;
    private @Nullable HttpClient client;
    private long usedAt;

    WebhookSender(
            Route.Webhook route, Destination.@Nullable RequestHook hook, @Nullable Replies replies, JsonMapper json) {
        this.route = route;
        this.hook = hook;
        this.replies = replies;
        this.json = json;
        this.signer = new Signer(route.secrets());
    }

    Result attempt(StoredMessage stored) throws InterruptedException {
        MessageView message = new MessageView(stored, json);
        WebhookRequest request = new WebhookRequest(route, message);
        HttpRequest signed;
        try {
            if (hook != null) {
                hook.shape(message, request);
            }
            signed = request.signedBy(signer);
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception | LinkageError | AssertionError e) {
            // Only its class, since a hook handles credentials that nothing here knows.
            return Result.of(route, stored, Verdict.NOT_TAKEN, null, "The request hook failed: " + Failures.name(e));
        }
        Answer answer;
        try {
            answer = exchange(signed, request);
        } catch (ConnectException | HttpConnectTimeoutException | SSLHandshakeException e) {
            return Result.of(route, stored, Verdict.NOT_TAKEN, null, NO_CONNECTION + ": " + Failures.name(e));
        } catch (HttpTimeoutException e) {
            return Result.of(route, stored, Verdict.IN_DOUBT, null, "No answer within the timeout");
        } catch (IOException e) {
            return Result.of(route, stored, Verdict.IN_DOUBT, null, "The connection broke before the answer");
        }
        Verdict verdict = answer.verdict();
        Result result = Result.of(
                route, stored, verdict, answer, verdict == Verdict.TAKEN ? null : "Answered " + answer.status());
        boolean isFinal = verdict == Verdict.TAKEN || verdict == Verdict.REFUSED;
        return replies != null && isFinal ? replies.handle(message, answer, result) : result;
    }

    private Answer exchange(HttpRequest signed, WebhookRequest request) throws IOException, InterruptedException {
        BoundedBody body = new BoundedBody();
        long deadline = System.nanoTime() + route.timeout().toNanos();
        AtomicReference<HttpResponse.@Nullable ResponseInfo> head = new AtomicReference<>();
        try {
            client().send(signed, received -> {
                head.set(received);
                return body.until(deadline);
            });
        } catch (IOException e) {
            // A status counts even if its body never ends.
            if (head.get() == null) {
                throw e;
            }
        }
        return new Answer(Objects.requireNonNull(head.get()), body.end(), request::redact, json);
    }

    private synchronized HttpClient client() {
        long now = System.nanoTime();
        if (client == null || now - usedAt > LONGEST_IDLE_NANOS) {
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(route.timeout())
                    .build();
        }
        usedAt = now;
        return client;
    }
}
