package dev.once.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.console.filter.Filter;
import dev.once.internal.database.Text;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;
import tools.jackson.databind.json.JsonMapper;

/** One request, and the ways to answer it. */
public final class Exchange {
    private static final String JSON_LINES = "application/x-ndjson";
    private static final Set<String> NOT_FILTERS = Set.of("limit", "after", "execute", "job", "csrf", "actor");
    private static final int USUAL_LIMIT = 50;
    private static final int HIGHEST_LIMIT = 10_000;

    /** Who asks, by their own word, and from where. */
    public record Actor(String name, String address) {}

    final HttpServletRequest request;
    final HttpServletResponse response;
    final String path;
    final Access.@Nullable Session session;
    private final Pages pages;

    Exchange(HttpServletRequest request, HttpServletResponse response, Access access, Pages pages) {
        this.request = request;
        this.response = response;
        this.pages = pages;
        this.path = Objects.requireNonNullElse(request.getPathInfo(), "/").substring(1);
        this.session = isApi() ? null : access.session(request);
    }

    public boolean isApi() {
        return path.startsWith("api/");
    }

    public @Nullable String parameter(String name) {
        return request.getParameter(name);
    }

    public Filter filter() {
        Filter filter = Filter.NONE;
        for (Map.Entry<String, String[]> parameter : request.getParameterMap().entrySet()) {
            for (String value : parameter.getValue()) {
                // A form sends its blank fields too. From a script, an empty value is a variable that was not set.
                if (!NOT_FILTERS.contains(parameter.getKey()) && (isApi() || !value.isEmpty())) {
                    filter = filter.and(parameter.getKey(), value);
                }
            }
        }
        return filter;
    }

    public int limit() {
        String given = parameter("limit");
        long limit = given == null ? USUAL_LIMIT : Filter.number("--limit", given);
        Assert.isTrue(limit >= 1 && limit <= HIGHEST_LIMIT, "--limit must be from 1 to 10,000. For more, use --csv.");
        return (int) limit;
    }

    public Actor actor() {
        return new Actor(session == null ? named(parameter("actor"), "api") : session.actor(), request.getRemoteAddr());
    }

    /** Whether the client wants lines of progress before the answer. */
    public boolean wantsLines() {
        return isApi() && JSON_LINES.equals(request.getHeader("Accept"));
    }

    /** Writes the answer, or one more line of it. */
    public void json(Object value) throws IOException {
        if (response.getContentType() == null) {
            response.setContentType(wantsLines() ? JSON_LINES : "application/json");
        }
        response.getOutputStream().write(JsonMapper.shared().writeValueAsBytes(value));
        response.getOutputStream().write('\n');
        response.flushBuffer();
    }

    public void page(String template, String title, Object model) throws IOException {
        byte[] html = pages.render(this, template, title, model).getBytes(UTF_8);
        response.setContentType("text/html;charset=UTF-8");
        response.getOutputStream().write(html);
    }

    public <T extends Record> Csv<T> csv(String name, Class<T> type) throws IOException {
        response.setContentType("text/csv;charset=UTF-8");
        response.setHeader("Content-Disposition", "attachment; filename=" + name + ".csv");
        Writer out = new OutputStreamWriter(response.getOutputStream(), UTF_8);
        if (!isApi()) {
            // Without this mark, Excel reads a download in a legacy encoding.
            out.write(0xFEFF);
        }
        return new Csv<>(out, type);
    }

    public void refreshIn(int seconds) {
        response.setIntHeader("Refresh", seconds);
    }

    /** Sends the browser to a page of the console. */
    public void redirect(String page) {
        response.setStatus(HttpServletResponse.SC_SEE_OTHER);
        response.setHeader("Location", base() + page);
    }

    String base() {
        return request.getContextPath() + "/once/";
    }

    static String named(@Nullable String name, String otherwise) {
        return name == null || name.isBlank() ? otherwise : Text.excerpt(name.strip(), 64);
    }
}
