package dev.once.cli.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.cli.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * One service's operator API. It uses {@link HttpURLConnection}, since the newer client takes a third of a second to
 * start.
 */
final class Service {
    private static final int CONNECT_MILLIS = 5_000;
    // Comparing a rebuilt table, or scanning a large ledger, can be silent for minutes.
    private static final int READ_MILLIS = 3_600_000;
    private static final int GLANCE_MILLIS = 45_000;

    /** The service gave no answer of its own. It may be restarting. */
    static final class Unreachable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unreachable(String message) {
            super(message);
        }
    }

    @FunctionalInterface
    interface Reading<T> {
        T from(BufferedReader body) throws IOException;
    }

    private final String url;
    private final String token;

    Service(String url, String token) {
        this.url = url.strip().replaceFirst("/+$", "").replaceFirst("(?<!/)/once$", "");
        this.token = token.strip();
        if (!this.url.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~%-]*)?")) {
            throw Failure.wrongInput(
                    "--url must be a service's address, such as http://127.0.0.1:8081, with no query and no password.");
        }
        if (!this.token.matches("[!-~]+")) {
            throw Failure.wrongInput("The operator token has only ASCII characters, and no space.");
        }
    }

    String url() {
        return url;
    }

    JsonNode get(String path, Query query) {
        return read(path, query, body -> last(body, line -> {}));
    }

    <T> T read(String path, Query query, Reading<T> reading) {
        return call(path + "?" + query, null, path.startsWith("applied") ? READ_MILLIS : GLANCE_MILLIS, reading);
    }

    /** Each line but the last is progress. */
    JsonNode post(String path, Query query, Consumer<JsonNode> progress) {
        byte[] form = query.with("actor", System.getProperty("user.name", "cli"))
                .toString()
                .getBytes(UTF_8);
        return call(path, form, READ_MILLIS, body -> last(body, progress));
    }

    private <T> T call(String path, byte @Nullable [] form, int patience, Reading<T> reading) {
        try {
            var connection = (HttpURLConnection)
                    URI.create(url + "/once/api/" + path).toURL().openConnection();
            connection.setConnectTimeout(CONNECT_MILLIS);
            connection.setReadTimeout(patience);
            connection.setInstanceFollowRedirects(false);
            connection.setRequestProperty("Authorization", "Bearer " + token);
            connection.setRequestProperty("Accept", form == null ? "*/*" : "application/x-ndjson");
            if (form != null) {
                connection.setDoOutput(true);
                try (OutputStream out = connection.getOutputStream()) {
                    out.write(form);
                }
            }
            if (connection.getResponseCode() != 200) {
                throw refusal(connection);
            }
            try (BufferedReader body = new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8))) {
                return reading.from(body);
            }
        } catch (IOException e) {
            throw new Unreachable("No whole answer came from " + url + ": " + e);
        } catch (JacksonException | IllegalArgumentException e) {
            throw Failure.of(url + " does not answer as a service with Once's console does.");
        }
    }

    private JsonNode last(BufferedReader body, Consumer<JsonNode> progress) throws IOException {
        for (String line = body.readLine(); line != null; line = body.readLine()) {
            JsonNode node = Json.parse(line);
            if (node.has("detail")) {
                throw failure(node.path("status").asInt(), node.path("detail").asString());
            }
            if (node.size() != 2 || !node.has("done")) {
                return node;
            }
            progress.accept(node);
        }
        throw new IOException("it ended early");
    }

    private RuntimeException refusal(HttpURLConnection connection) throws IOException {
        int status = connection.getResponseCode();
        // A proxy, or an application that has no console, does not set this.
        if (connection.getHeaderField("Once-Api") == null) {
            return status >= 500
                    ? new Unreachable(url + " answered " + status + ".")
                    : Failure.of(url + " has no operator API: it answered " + status
                            + ". Check the address, and that the service has once.operator.token set.");
        }
        try (InputStream problem = connection.getErrorStream()) {
            String text = problem == null ? "{}" : new String(problem.readNBytes(1 << 20), UTF_8);
            return failure(status, Json.parse(text).path("detail").asString("It answered " + status + "."));
        }
    }

    private RuntimeException failure(int status, String detail) {
        return switch (status) {
            case 400, 404 -> Failure.wrongInput(detail);
            case 401 -> Failure.of(url + " does not take this operator token.");
            case 503 -> new Unreachable(url + ": " + detail);
            default -> Failure.of(detail);
        };
    }
}
