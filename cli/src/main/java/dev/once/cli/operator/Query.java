package dev.once.cli.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The parameters of a request. */
record Query(List<Map.Entry<String, String>> parameters) {
    static final Query NONE = new Query(List.of());

    Query with(String name, String value) {
        var more = new ArrayList<>(parameters);
        more.add(Map.entry(name, value));
        return new Query(more);
    }

    List<String> all(String name) {
        return parameters.stream()
                .filter(parameter -> parameter.getKey().equals(name))
                .map(Map.Entry::getValue)
                .toList();
    }

    boolean has(String name) {
        return !all(name).isEmpty();
    }

    @Override
    public String toString() {
        return parameters.stream()
                .map(parameter -> parameter.getKey() + "=" + URLEncoder.encode(parameter.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
    }
}
