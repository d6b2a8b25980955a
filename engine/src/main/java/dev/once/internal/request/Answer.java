package dev.once.internal.request;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A response as it is stored and replayed. Its headers are lines of {@code Name: value}. */
final class Answer {
    private final int status;
    private final String headers;
    private final byte[] body;

    Answer(int status, String headers, byte[] body) {
        this.status = status;
        this.headers = headers;
        this.body = body;
    }

    static Answer problem(HttpStatusCode status, @Nullable String detail) {
        ObjectNode problem = JsonMapper.shared()
                .createObjectNode()
                .put("title", ProblemDetail.forStatus(status).getTitle())
                .put("status", status.value());
        if (detail != null) {
            problem.put("detail", detail);
        }
        return new Answer(
                status.value(),
                line(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_PROBLEM_JSON_VALUE),
                JsonMapper.shared().writeValueAsBytes(problem));
    }

    static Answer stillRunning() {
        return problem(HttpStatus.CONFLICT, "A request with this key is still running. Send this one again shortly.")
                .with(HttpHeaders.RETRY_AFTER, "1");
    }

    // A line break in a value would come back as a header of its own, and a text column holds no NUL.
    static String line(String name, String value) {
        return name + ": " + value.replace('\n', ' ').replace('\r', ' ').replace('\0', ' ') + "\n";
    }

    Answer with(String name, String value) {
        return new Answer(status, headers + line(name, value), body);
    }

    int status() {
        return status;
    }

    String headers() {
        return headers;
    }

    byte[] body() {
        return body;
    }

    void writeTo(HttpServletResponse response) throws IOException {
        response.setStatus(status);
        Set<String> seen = new HashSet<>();
        headers.lines().forEach(line -> {
            int colon = line.indexOf(": ");
            String name = line.substring(0, colon);
            if (seen.add(name.toLowerCase(Locale.ROOT))) {
                response.setHeader(name, line.substring(colon + 2));
            } else {
                response.addHeader(name, line.substring(colon + 2));
            }
        });
        if (body.length > 0) {
            response.setContentLength(body.length);
            response.getOutputStream().write(body);
        }
    }
}
