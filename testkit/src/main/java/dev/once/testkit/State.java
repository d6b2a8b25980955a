package dev.once.testkit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;

/** What a run has left in the database: for each query, its rows as text. */
record State(Map<String, List<String>> rows, List<String> unapplied) {
    private static final String MESSAGES =
            "select destination, type, convert_from(key, 'UTF8') as key, id from once.message";
    private static final String PARKED = "select event_id, reason from once.parked_event";
    private static final String UNAPPLIED = """
            select event_id || ' is parked as ' || reason || ': ' || error from once.parked_event
            where reason in ('malformed', 'unknown-type', 'failed') order by id
            """;
    private static final int ROWS_SHOWN = 10;

    static State read(JdbcTemplate sql, List<String> queries) {
        Map<String, List<String>> rows = new LinkedHashMap<>();
        List<String> all = new ArrayList<>(queries);
        all.addAll(List.of(MESSAGES, PARKED));
        all.forEach(query -> rows.put(
                query,
                sql.query(
                        "select to_json(state)::text from (" + query.strip().replaceFirst(";$", "")
                                + "\n) state order by 1",
                        (row, n) -> row.getString(1))));
        return new State(rows, sql.query(UNAPPLIED, (row, n) -> row.getString(1)));
    }

    /** A test whose events do nothing would pass whatever the handlers are like. */
    void requireEffectSince(State before) {
        if (!unapplied.isEmpty()) {
            throw new AssertionError(
                    "The sample events must apply in a clean run, but " + String.join("\n", unapplied));
        }
        if (rows.keySet().stream()
                .filter(query -> !query.equals(PARKED))
                .allMatch(query -> of(query).equals(before.of(query)))) {
            throw new AssertionError("The sample events change nothing that the state queries show.");
        }
    }

    /** Empty if there is none. */
    String differenceFrom(State clean) {
        StringBuilder text = new StringBuilder();
        for (String query : rows.keySet()) {
            if (!of(query).equals(clean.of(query))) {
                text.append("%n%s%n  only in the clean run: %s%n  only in this run:      %s%n"
                        .formatted(query, without(clean.of(query), of(query)), without(of(query), clean.of(query))));
            }
        }
        return text.toString();
    }

    private List<String> of(String query) {
        return rows.getOrDefault(query, List.of());
    }

    private static List<String> without(List<String> rows, List<String> others) {
        List<String> rest = new ArrayList<>(rows);
        others.forEach(rest::remove);
        return rest.subList(0, Math.min(ROWS_SHOWN, rest.size()));
    }
}
