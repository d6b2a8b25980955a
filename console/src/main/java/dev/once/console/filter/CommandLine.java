package dev.once.console.filter;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Writes a filter as the command that means the same, safe to paste into a shell. */
public final class CommandLine {
    private static final Pattern BARE = Pattern.compile("[\\w@%+:,./-]+");
    private static final Pattern PRINTABLE = Pattern.compile("[^\\p{C}\\p{Zl}\\p{Zp}]*");

    private CommandLine() {}

    public static String of(String command, Filter filter, boolean execute) {
        List<String> words = new ArrayList<>(List.of("once", command));
        for (String name : filter.names()) {
            if (Filter.FLAGS.contains(name)) {
                words.add("--" + name);
            } else if (!name.equals("id")) {
                String value = String.valueOf(filter.get(name));
                words.add("--" + name + (value.startsWith("-") ? "=" : " ") + quoted(value));
            }
        }
        List<String> ids = filter.all("id").stream().map(CommandLine::quoted).toList();
        boolean likeOptions = filter.all("id").stream().anyMatch(id -> id.startsWith("-"));
        if (!likeOptions) {
            words.addAll(ids);
        }
        if (execute) {
            words.add("--execute");
        }
        if (likeOptions) {
            words.add("--");
            words.addAll(ids);
        }
        return String.join(" ", words);
    }

    private static String quoted(String word) {
        if (BARE.matcher(word).matches()) {
            return word;
        }
        if (PRINTABLE.matcher(word).matches()) {
            return "'" + word.replace("'", "'\\''") + "'";
        }
        StringBuilder escaped = new StringBuilder("$'");
        for (byte b : word.getBytes(StandardCharsets.UTF_8)) {
            escaped.append(Character.isLetterOrDigit(b) ? Character.toString(b) : "\\%03o".formatted(b & 0xff));
        }
        return escaped + "'";
    }
}
