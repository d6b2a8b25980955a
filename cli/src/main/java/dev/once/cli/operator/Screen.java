package dev.once.cli.operator;

import dev.once.cli.Terminal;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Prints for people and for scripts. Nothing that passes through here can act on a terminal. */
final class Screen {
    private static final int WIDEST_CELL = 100;
    private static final Set<String> NOT_COUNTS = Set.of("row", "offset", "partition", "replyStatus");
    private static final Set<String> TIMES = Set.of("at", "oldest", "parkedAt", "createdAt", "appliedAt");
    // These are for pasting into the next command.
    private static final Set<String> WHOLE = Set.of("eventId", "command", "cause");
    private static final Pattern WIDE =
            Pattern.compile("[\\p{IsHan}\\p{IsHangul}\\p{IsHiragana}\\p{IsKatakana}\\uFF01-\\uFF60]");

    private final PrintWriter out;

    Screen(PrintWriter out) {
        this.out = out;
    }

    void line(String text) {
        out.println(Terminal.safe(text).stripTrailing());
    }

    void gap() {
        out.println();
    }

    /** The escapes that {@link Terminal} writes are JSON's own. */
    void json(JsonNode value) {
        value.toPrettyString().lines().forEach(this::line);
    }

    /** Prints nothing for no rows, and otherwise ends with an empty line. Each column is {@code HEADING=field}. */
    void table(JsonNode rows, String... columns) {
        if (rows.isEmpty()) {
            return;
        }
        List<StringBuilder> lines = new ArrayList<>();
        for (int i = 0; i <= rows.size(); i++) {
            lines.add(new StringBuilder());
        }
        for (String column : columns) {
            String field = column.substring(column.indexOf('=') + 1);
            List<String> cells = new ArrayList<>(List.of(column.substring(0, column.indexOf('='))));
            rows.forEach(row -> cells.add(cell(field, row.at("/" + field))));
            boolean right =
                    rows.valueStream().anyMatch(row -> row.at("/" + field).isNumber());
            int widest = cells.stream().mapToInt(Screen::width).max().orElse(0);
            for (int i = 0; i < cells.size(); i++) {
                String padding = " ".repeat(widest - width(cells.get(i)));
                lines.get(i)
                        .append(right ? padding + cells.get(i) : cells.get(i) + padding)
                        .append("  ");
            }
        }
        lines.forEach(line -> line(line.toString()));
        gap();
    }

    /** Two texts side by side, with a mark on each line that the other side lacks. */
    void sideBySide(String indent, String leftText, String rightText) {
        List<String> left = leftText.lines().map(Terminal::safe).toList();
        List<String> right = rightText.lines().map(Terminal::safe).toList();
        int widest = Math.min(60, left.stream().mapToInt(Screen::width).max().orElse(0));
        for (int i = 0; i < Math.max(left.size(), right.size()); i++) {
            String one = i < left.size() ? left.get(i) : "";
            String other = i < right.size() ? right.get(i) : "";
            boolean differs = i > 0 && !one.equals(other);
            line(indent + one + " ".repeat(Math.max(0, widest - width(one))) + (differs ? "  ≠  " : "  |  ") + other);
        }
    }

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** To the second, from ISO 8601 in UTC. */
    static String time(String instant) {
        return instant.substring(0, 19).replace('T', ' ');
    }

    private static String cell(String field, JsonNode value) {
        if (value.isNull() || value.isMissingNode()) {
            return "-";
        }
        if (value.isNumber() && !NOT_COUNTS.contains(field)) {
            return count(value.asLong());
        }
        String text = TIMES.contains(field) ? time(value.asString()) : value.asString();
        if (WHOLE.contains(field)) {
            return Terminal.safe(text);
        }
        int[] shown =
                Terminal.safe(text.lines().findFirst().orElse("")).codePoints().toArray();
        return new String(shown, 0, Math.min(shown.length, WIDEST_CELL)) + (shown.length > WIDEST_CELL ? "…" : "");
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length())
                + (int) WIDE.matcher(text).results().count();
    }
}
