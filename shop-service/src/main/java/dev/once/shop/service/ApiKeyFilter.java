package dev.once.shop.service;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;

/** Lets in the requests that carry a client's key, and makes that client their principal. */
final class ApiKeyFilter extends HttpFilter {
    private static final String SCHEME = "Bearer ";

    // The operator API under /once has a token of its own.
    private static final Pattern OPEN = Pattern.compile("(/actuator/health|/actuator/prometheus|/once)(/.*)?");

    private final transient ApiKeys keys;

    ApiKeyFilter(ApiKeys keys) {
        this.keys = keys;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        String client = header != null && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                ? keys.clientOf(header.substring(SCHEME.length()).strip())
                : null;
        if (client != null) {
            chain.doFilter(new ClientRequest(request, client), response);
        } else if (isOpen(request)) {
            chain.doFilter(request, response);
        } else {
            response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
            response.sendError(401, "The API key is missing or unknown. Send it as: Authorization: Bearer KEY");
        }
    }

    // Tomcat routes by the normalized path and Spring by the raw one, so both must be open.
    private static boolean isOpen(HttpServletRequest request) {
        String raw = request.getRequestURI().substring(request.getContextPath().length());
        return OPEN.matcher(raw).matches()
                && OPEN.matcher(request.getServletPath()).matches();
    }
}
