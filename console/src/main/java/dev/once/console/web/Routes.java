package dev.once.console.web;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Handlers by method and path below {@code /once/}. Those under {@code api/} take the token, the others a session. */
public final class Routes {

    @FunctionalInterface
    public interface Handler {
        void handle(Exchange exchange) throws IOException;
    }

    private final Map<String, Handler> handlers = new HashMap<>();

    Routes() {}

    public void get(String path, Handler handler) {
        handlers.put("GET " + path, handler);
        handlers.put("HEAD " + path, handler);
    }

    public void post(String path, Handler handler) {
        handlers.put("POST " + path, handler);
    }

    Handler find(String method, String path) {
        Handler handler = handlers.get(method + " " + path);
        if (handler != null) {
            return handler;
        }
        throw handlers.containsKey("GET " + path) || handlers.containsKey("POST " + path)
                ? new Refusal(405, "/once/" + path + " does not take " + method + ".")
                : new Refusal(404, "There is nothing at /once/" + path + ".");
    }
}
