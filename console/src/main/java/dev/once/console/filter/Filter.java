package dev.once.console.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.internal.database.Text;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * What an operator means: the options of a command, which are also the parameters of a URL. Anything that it does not
 * understand is refused, since a filter that is passed over would widen an action.
 */
public final class Filter {
    public static final Filter NONE = new Filter(Map.of());

    private static final Set<String> REPEATABLE = Set.of("reason", "status", "id", "row", "from", "to");
    private static final Set<String> COMMA_LISTS = Set.of("reason", "status", "row", "from", "to");
    static final Set<String> FLAGS = Set.of("all", "below-floor");

    private final Map<String, List<String>> values;

    private Filter(Map<String, List<String>> values) {
        this.values = values;
    }

    /** Adds a value as an operator wrote it. A time such as {@code 2h} is fixed here, so that it cannot drift. */
    public Filter and(String name, String text) {
        Assert.isTrue(!text.isEmpty(), () -> "--" + name + " is empty. Give it a value, or leave it out.");
        Assert.isTrue(REPEATABLE.contains(name) || !has(name), () -> "--" + name + " can be given only once.");
        Assert.isTrue(!FLAGS.contains(name) || text.equals("true"), () -> name + " can only be true.");
        Assert.isTrue(name.equals("key") || Text.isStorable(text), () -> "--" + name + " holds a NUL character.");
        List<String> all = new ArrayList<>(all(name));
        for (String value : COMMA_LISTS.contains(name) ? Arrays.asList(text.split("\\s*,\\s*", -1)) : List.of(text)) {
            all.add(Times.isTime(name, value) ? Times.parse(name, value).toString() : value);
        }
        Map<String, List<String>> changed = new LinkedHashMap<>(values);
        changed.put(name, List.copyOf(all));
        return new Filter(changed);
    }

    /** Replaces a value; null removes it. */
    public Filter with(String name, @Nullable String text) {
        Map<String, List<String>> changed = new LinkedHashMap<>(values);
        changed.remove(name);
        return text == null || text.isEmpty() ? new Filter(changed) : new Filter(changed).and(name, text);
    }

    /** Refuses any other option than these. */
    public Filter allowing(Collection<String> names) {
        for (String name : values.keySet()) {
            Assert.isTrue(
                    names.contains(name),
                    () -> "--%s does not apply here. These do: %s"
                            .formatted(name, names.isEmpty() ? "none" : "--" + String.join(", --", names)));
        }
        return this;
    }

    public boolean isEmpty() {
        return values.isEmpty();
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    public @Nullable String get(String name) {
        return has(name) ? String.join(",", all(name)) : null;
    }

    public List<String> all(String name) {
        return values.getOrDefault(name, List.of());
    }

    public @Nullable Instant time(String name) {
        String text = get(name);
        return text == null ? null : Instant.parse(text);
    }

    public List<Long> numbers(String name) {
        return all(name).stream().map(text -> number("--" + name, text)).toList();
    }

    public static long number(String what, String text) {
        Assert.isTrue(text.matches("\\d{1,18}"), () -> what + " must be a whole number, not '" + text + "'.");
        return Long.parseLong(text);
    }

    public List<String> names() {
        return List.copyOf(values.keySet());
    }

    /** As the query of a URL, with no question mark. */
    public String query() {
        return names().stream()
                .flatMap(name -> all(name).stream().map(value -> name + "=" + URLEncoder.encode(value, UTF_8)))
                .collect(Collectors.joining("&"));
    }

    /** The reverse of {@link #query}. */
    public static Filter ofQuery(String query) {
        Filter filter = NONE;
        for (String pair : query.split("&", -1)) {
            int equals = pair.indexOf('=');
            if (equals > 0) {
                filter = filter.and(pair.substring(0, equals), URLDecoder.decode(pair.substring(equals + 1), UTF_8));
            }
        }
        return filter;
    }
}
