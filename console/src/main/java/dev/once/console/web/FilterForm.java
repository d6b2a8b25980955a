package dev.once.console.web;

import dev.once.console.filter.Filter;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.util.StringUtils;

/** The form above a list. It shows every filter that is in force. */
public record FilterForm(String path, List<Select> selects, List<Input> inputs, boolean filtered) {

    public record Option(String value, boolean selected) {}

    public record Select(String name, String label, String any, List<Option> options) {}

    public record Input(String name, String label, String value, String hint) {}

    public static Select select(Filter filter, String name, String any, List<String> values) {
        String chosen = filter.get(name);
        return new Select(
                name,
                StringUtils.capitalize(name),
                any,
                Stream.concat(values.stream(), Stream.ofNullable(chosen))
                        .distinct()
                        .map(value -> new Option(value, value.equals(chosen)))
                        .toList());
    }

    public static FilterForm of(String path, Filter filter, Select... selects) {
        List<Input> inputs = Stream.of("type", "key", "since", "until", "as-of", "cause", "id", "row")
                .flatMap(name -> switch (name) {
                    case "type", "key" -> Stream.of(input(name, filter, ""));
                    case "since" -> Stream.of(input(name, filter, "30m, 2h, 7d"));
                    case "until" -> Stream.of(input(name, filter, "2027-02-01"));
                    default ->
                        filter.all(name).stream()
                                .map(value -> new Input(name, StringUtils.capitalize(name), value, ""));
                })
                .toList();
        return new FilterForm(path, List.of(selects), inputs, !filter.isEmpty());
    }

    private static Input input(String name, Filter filter, String hint) {
        return new Input(name, StringUtils.capitalize(name), Objects.requireNonNullElse(filter.get(name), ""), hint);
    }
}
