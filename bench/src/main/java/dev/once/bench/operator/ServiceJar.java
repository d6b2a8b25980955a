package dev.once.bench.operator;

import dev.once.bench.Project;
import dev.once.stack.Database;
import dev.once.stack.JavaProcess;
import dev.once.stack.LocalStack;
import dev.once.stack.Ports;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** One of the shop's two jars in a process of its own, and a client for it. */
final class ServiceJar implements AutoCloseable {
    static final String TOKEN = UUID.randomUUID().toString();

    final String url;

    private final JavaProcess.Builder launcher;
    private final Path log;
    private final HttpClient http = HttpClient.newBuilder()
            .cookieHandler(new CookieManager())
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();
    private JavaProcess process;

    ServiceJar(LocalStack stack, String name, Database database, List<String> settings) {
        int port = Ports.free();
        url = "http://127.0.0.1:" + port;
        log = stack.folder("logs").resolve("operated-" + name + ".log");
        launcher = JavaProcess.jar(Project.jar(name))
                .service(stack.bootstrapServers(), database, port)
                .arguments("--once.operator.token=" + TOKEN)
                .arguments(settings.toArray(String[]::new));
        start();
    }

    /** Returns once the service is healthy, for which its consumers must have joined their groups. */
    JavaProcess start() {
        process = launcher.start(log);
        process.awaitUrl(url + "/actuator/health");
        return process;
    }

    JavaProcess process() {
        return process;
    }

    /** Throws unless the answer is 200. */
    String send(String method, String path) throws IOException, InterruptedException {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url + path)).method(method, HttpRequest.BodyPublishers.noBody());
        if (path.startsWith("/once/")) {
            request.header("Authorization", "Bearer " + TOKEN);
        }
        HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200 || response.uri().getPath().endsWith("sign-in")) {
            throw new IllegalStateException("Wrong result: " + response + " " + response.body());
        }
        return response.body();
    }

    @Override
    public void close() {
        process.close();
    }
}
