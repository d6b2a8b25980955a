package dev.once.internal.request;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.util.Assert;
import org.springframework.web.multipart.MultipartRequest;

/**
 * A request on its way from {@link RequestFilter} to its handler. The filter cannot know the handler, and an interceptor
 * cannot replace the request and response. So the filter passes on wrappers that do nothing, and the interceptor puts
 * buffers behind them if the handler turns out to be idempotent.
 */
final class Passage {
    static final ThreadLocal<@Nullable Passage> CURRENT = new ThreadLocal<>();

    final HttpServletRequestWrapper request;
    final HttpServletResponseWrapper response;
    private @Nullable Exchange exchange;
    private @Nullable Object handler;
    private @Nullable RuntimeException failure;
    private boolean concluded;

    Passage(HttpServletRequest request, HttpServletResponse response) {
        this.request = new HttpServletRequestWrapper(request);
        this.response = new HttpServletResponseWrapper(response);
    }

    static @Nullable Exchange currentExchange() {
        Passage passage = CURRENT.get();
        return passage == null ? null : passage.exchange;
    }

    /** @throws Answered if the body is too large */
    void hold(HttpServletRequest dispatched, Object handler, Endpoint endpoint, Attempt.Means means, int maxBody)
            throws IOException {
        byte[] body = dispatched instanceof MultipartRequest ? new byte[0] : readBody(maxBody);
        HeldResponse held = new HeldResponse((HttpServletResponse) response.getResponse());
        request.setRequest(new BufferedRequest((HttpServletRequest) request.getRequest(), body));
        response.setResponse(held);
        this.handler = handler;
        exchange = new Exchange(means, endpoint, dispatched, body, held);
    }

    private byte[] readBody(int maxBody) throws IOException {
        long declared = request.getContentLengthLong();
        if (declared <= maxBody) {
            // The container parses a form only if no one has read the body before.
            request.getParameterNames();
            byte[] body = request.getInputStream().readNBytes(maxBody + 1);
            if (body.length <= maxBody) {
                return body;
            }
        }
        String why = "The request body is larger than %d bytes. Send it in smaller requests.".formatted(maxBody);
        throw new Answered(Answer.problem(HttpStatus.CONTENT_TOO_LARGE, why), Verdict.UNUSABLE);
    }

    /** Ends the transaction of this handler's request. A forward's handler ends nothing. */
    @SuppressWarnings("ReferenceEquality")
    void conclude(Object finished, boolean rendered) {
        if (exchange != null && finished == handler) {
            concluded = true;
            try {
                exchange.conclude(rendered);
            } catch (RuntimeException e) {
                // Spring MVC would only log it, and let the uncommitted answer through.
                failure = e;
            } catch (Error e) {
                failure = new IllegalStateException("The request's transaction did not end", e);
            }
        }
    }

    void requireConcluded() {
        Assert.state(exchange == null || concluded, "An @Idempotent request cannot be asynchronous.");
    }

    @Nullable
    Exchange exchange() {
        return exchange;
    }

    @Nullable
    Object handler() {
        return handler;
    }

    @Nullable
    RuntimeException failure() {
        return failure;
    }
}
