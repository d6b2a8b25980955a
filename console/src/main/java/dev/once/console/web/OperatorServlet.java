package dev.once.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.internal.database.Failures;
import dev.once.internal.repair.RebuildRefused;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.function.SingletonSupplier;

/** Everything under {@code /once}: lets the right people in, finds the handler, and words its failures. */
@SuppressWarnings("serial")
public final class OperatorServlet extends HttpServlet {
    private static final Logger LOG = LoggerFactory.getLogger(OperatorServlet.class);
    private static final Map<String, String> ASSETS = Map.of("console.css", "text/css", "icon.svg", "image/svg+xml");
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self';"
                    + " frame-ancestors 'none'; base-uri 'none'",
            "X-Content-Type-Options",
            "nosniff",
            "Once-Api",
            "1",
            "Referrer-Policy",
            "strict-origin",
            "Cache-Control",
            "no-store");

    record Problem(int status, String detail) {}

    private final Access access;
    private final Pages pages;
    private final SingletonSupplier<Routes> routes;

    public OperatorServlet(String token, String service, Supplier<List<Endpoints>> features) {
        access = new Access(token, service);
        pages = new Pages(service);
        routes = SingletonSupplier.of(() -> {
            Routes all = new Routes();
            new SignIn(access).addTo(all);
            features.get().forEach(feature -> feature.addTo(all));
            return all;
        });
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        request.setCharacterEncoding(UTF_8.name());
        HEADERS.forEach(response::setHeader);
        Exchange exchange = new Exchange(request, response, access, pages);
        try {
            if (request.getPathInfo() == null) {
                exchange.redirect("");
            } else if (ASSETS.containsKey(exchange.path)) {
                response.setContentType(ASSETS.get(exchange.path));
                response.setHeader("Cache-Control", "max-age=300");
                response.getOutputStream().write(Pages.resource(exchange.path).getBytes(UTF_8));
            } else if (admits(exchange)) {
                routes.obtain().find(request.getMethod(), exchange.path).handle(exchange);
            } else {
                SignIn.ask(exchange);
            }
        } catch (UncheckedIOException clientLeft) {
            throw clientLeft.getCause();
        } catch (RuntimeException e) {
            answer(exchange, problem(e));
        }
    }

    private boolean admits(Exchange exchange) {
        boolean isPost = exchange.request.getMethod().equals("POST");
        if (exchange.isApi()) {
            if (!access.hasBearer(exchange.request)) {
                exchange.response.setHeader("WWW-Authenticate", "Bearer realm=\"once\"");
                throw new Refusal(401, "The operator token is missing or wrong.");
            }
            // Any other body would be passed over, and with it the filters that it holds.
            String type = exchange.request.getContentType();
            if (isPost && type != null && !type.startsWith("application/x-www-form-urlencoded")) {
                throw new Refusal(415, "Send the parameters in the URL, or as application/x-www-form-urlencoded.");
            }
            return true;
        }
        if (exchange.path.equals(SignIn.PATH)) {
            return true;
        }
        Access.Session session = exchange.session;
        if (session != null && isPost && !Access.same(exchange.parameter("csrf"), session.csrf())) {
            throw new Refusal(403, "This form is not from your session, so nothing was done. Load its page again.");
        }
        return session != null;
    }

    private static Problem problem(RuntimeException failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof Refusal refusal) {
            return new Problem(refusal.status(), message);
        }
        if (failure instanceof IllegalArgumentException) {
            return new Problem(400, message);
        }
        if (failure instanceof RebuildRefused) {
            return new Problem(409, message);
        }
        if (Failures.isNetwork(failure) || Failures.of(failure, List.of()) != Failures.Kind.OWN) {
            return new Problem(
                    503, "The database or Kafka did not answer (" + Failures.name(failure) + "). Try again.");
        }
        LOG.error("An operator's request failed", Failures.withoutMessages(failure));
        return new Problem(500, "The request failed: " + Failures.describe(failure));
    }

    private static void answer(Exchange exchange, Problem problem) throws IOException {
        HttpServletResponse response = exchange.response;
        if (!response.isCommitted()) {
            response.resetBuffer();
            response.setStatus(problem.status());
            response.setHeader("Content-Disposition", "inline");
            response.setContentType("application/problem+json");
        } else if (!exchange.wantsLines()) {
            // The container then drops the connection, which tells the client that the answer is not whole.
            throw new IOException("An answer broke off, with status " + problem.status());
        }
        if (exchange.isApi()) {
            exchange.json(problem);
        } else {
            exchange.page("problem", "That did not work", problem);
        }
    }
}
