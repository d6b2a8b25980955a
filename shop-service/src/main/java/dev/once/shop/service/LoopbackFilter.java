package dev.once.shop.service;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Set;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;

/**
 * Guards a service that has no keys. Listening on loopback keeps other machines out, but not other sites: a page in a
 * local browser can post a form to loopback, or point its own host name at it (DNS rebinding).
 */
final class LoopbackFilter extends HttpFilter {
    private static final Pattern LOOPBACK_NAME =
            Pattern.compile("(.+\\.)?localhost\\.?|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1]", Pattern.CASE_INSENSITIVE);
    private static final Set<String> READS = Set.of("GET", "HEAD", "OPTIONS");

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (!LOOPBACK_NAME.matcher(request.getServerName()).matches()) {
            response.sendError(
                    403,
                    "This service has no API keys, so it answers only as localhost or 127.0.0.1."
                            + " Set shop.api-keys.CLIENT to serve other names.");
        } else if (!READS.contains(request.getMethod()) && isFromAnotherSite(request)) {
            response.sendError(403, "This service has no API keys, so a page of another origin may not write to it.");
        } else {
            chain.doFilter(new ClientRequest(request, "local"), response);
        }
    }

    // A request with neither header is not from a browser.
    private static boolean isFromAnotherSite(HttpServletRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        return origin != null
                && !origin.equalsIgnoreCase(request.getScheme() + "://" + request.getHeader(HttpHeaders.HOST));
    }
}
