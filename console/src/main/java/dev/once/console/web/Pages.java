package dev.once.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.core.io.ClassPathResource;

/** Renders the console's templates. Every value is escaped for HTML. */
final class Pages {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Mustache.Lambda COUNT =
            (number, out) -> out.write(String.format(Locale.ROOT, "%,d", Long.parseLong(number.execute())));

    record Tab(String path, String label, boolean current) {}

    private static final List<Tab> TABS = List.of(
            new Tab("", "Overview", false),
            new Tab("parked", "Parked", false),
            new Tab("deliveries", "Deliveries", false),
            new Tab("trace", "Trace", false),
            new Tab("jobs", "Jobs", false),
            new Tab("audit", "Audit log", false));

    private final Map<String, Template> templates = new ConcurrentHashMap<>();
    private final String service;
    private final Mustache.Compiler compiler = Mustache.compiler()
            .nullValue("")
            .emptyStringIsFalse(true)
            .zeroIsFalse(true)
            .withFormatter(value -> value instanceof Instant time ? TIME.format(time) : Visible.text(value.toString()))
            .withLoader(name -> new StringReader(resource(name + ".html")));

    Pages(String service) {
        this.service = service;
    }

    String render(Exchange exchange, String template, String title, Object model) {
        Access.Session session = exchange.session;
        Map<String, Object> frame = Map.of(
                "pageTitle",
                title,
                "host",
                service,
                "base",
                exchange.base(),
                "user",
                session == null ? "" : session.actor(),
                "csrf",
                session == null ? "" : session.csrf(),
                "n",
                COUNT,
                "tabs",
                TABS.stream()
                        .map(tab -> new Tab(tab.path, tab.label, tab.path.equals(exchange.path)))
                        .toList());
        StringWriter html = new StringWriter();
        templates
                .computeIfAbsent(template, name -> compiler.compile("{{>top}}{{>" + name + "}}{{>bottom}}"))
                .execute(model, frame, html);
        return html.toString();
    }

    static String resource(String name) {
        try {
            return new ClassPathResource("/once/console/" + name, Pages.class).getContentAsString(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
