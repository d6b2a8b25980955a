package dev.once.internal.request;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.web.util.ContentCachingResponseWrapper;

/** A response of which the client gets nothing until it is released. */
final class HeldResponse extends ContentCachingResponseWrapper {
    private static final Pattern SESSION_IN_URL = Pattern.compile(";jsessionid=[^;/?#]*");

    private final HttpServletResponse client;
    private final HttpHeaders headersOfFilters = new HttpHeaders();
    private boolean errorSent;
    private @Nullable String errorMessage;

    HeldResponse(HttpServletResponse client) {
        super(client);
        this.client = client;
        for (String name : client.getHeaderNames()) {
            headersOfFilters.put(name, client.getHeaders(name).stream().toList());
        }
    }

    @Override
    public void sendError(int status) {
        sendError(status, null);
    }

    @Override
    public void sendError(int status, @Nullable String message) {
        resetBuffer();
        setStatus(status);
        errorSent = true;
        errorMessage = message;
    }

    @Override
    public void sendRedirect(String location) {
        sendRedirect(location, SC_FOUND, true);
    }

    @Override
    public void sendRedirect(String location, boolean clearBuffer) {
        sendRedirect(location, SC_FOUND, clearBuffer);
    }

    @Override
    public void sendRedirect(String location, int status) {
        sendRedirect(location, status, true);
    }

    @Override
    public void sendRedirect(String location, int status, boolean clearBuffer) {
        if (clearBuffer) {
            resetBuffer();
        }
        setStatus(status);
        setHeader(HttpHeaders.LOCATION, location);
    }

    /** Whether the body is left to the container's error page, which is written too late to be stored. */
    boolean isErrorSent() {
        return errorSent;
    }

    Answer toAnswer(Set<String> headerNames) {
        if (errorSent) {
            return Answer.problem(HttpStatusCode.valueOf(getStatus()), errorMessage);
        }
        String type = getContentType();
        StringBuilder headers = new StringBuilder(type == null ? "" : Answer.line(HttpHeaders.CONTENT_TYPE, type));
        client.getHeaderNames().stream()
                .distinct()
                .filter(name -> headerNames.contains(name.toLowerCase(Locale.ROOT)))
                .forEach(name -> client.getHeaders(name)
                        .forEach(value -> headers.append(
                                Answer.line(name, SESSION_IN_URL.matcher(value).replaceAll("")))));
        return new Answer(getStatus(), headers.toString(), getContentAsByteArray());
    }

    /** Sends what the application wrote. */
    void release() throws IOException {
        if (errorSent) {
            client.sendError(getStatus(), errorMessage);
        } else {
            copyBodyToResponse();
        }
    }

    /** Drops what the application wrote, and returns the client's response as the filters had left it. */
    HttpServletResponse discard() {
        client.reset();
        headersOfFilters.forEach((name, values) -> values.forEach(value -> client.addHeader(name, value)));
        return client;
    }
}
