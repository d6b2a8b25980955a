package dev.once.stack;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder of PostgreSQL's programs, and their major version. */
record PostgresBinaries(Path bin, int major) {

    private static final int OLDEST_MAJOR = 15;
    private static final Pattern VERSION = Pattern.compile("\\(PostgreSQL\\) (\\d+)");

    /**
     * Picks the programs to run.
     *
     * @param choice {@code auto} (the machine's, else Maven's), {@code machine}, {@code maven}, or a folder
     * @param dataMajor the major version that made the data folder, if there is one yet
     * @param spare a folder to unpack into when the user has no cache folder
     */
    static PostgresBinaries choose(String choice, @Nullable Integer dataMajor, Path spare) {
        List<String> refused = new ArrayList<>();
        for (Supplier<Path> candidate : candidates(choice, spare)) {
            try {
                PostgresBinaries found = probe(candidate.get());
                if (dataMajor == null ? found.major >= OLDEST_MAJOR : found.major == dataMajor) {
                    return found;
                }
                refused.add(found.bin + " is version " + found.major);
            } catch (StackException unusable) {
                refused.add(String.valueOf(unusable.getMessage()));
            }
        }
        String need = dataMajor == null
                ? "PostgreSQL " + OLDEST_MAJOR + " or later is needed"
                : "This data folder was made by PostgreSQL " + dataMajor + " and only that version can open it";
        throw new StackException(need + ", and '" + choice + "' gives none that runs"
                + (PostgresUser.CALLER_IS_ROOT ? " as the user nobody" : "")
                + (refused.isEmpty() ? "" : " (" + String.join("; ", refused) + ")")
                + ". Install it, or set ONCE_POSTGRES to the folder of its programs.");
    }

    String program(String name) {
        return bin.resolve(name).toString();
    }

    private static List<Supplier<Path>> candidates(String choice, Path spare) {
        Stream<Supplier<Path>> machine = onMachine().map(bin -> () -> bin);
        Supplier<Path> maven = () -> MavenPostgres.unpacked(spare).resolve("bin");
        Path given = Path.of(choice).toAbsolutePath();
        return switch (choice) {
            case "auto" -> Stream.concat(machine, Stream.of(maven)).toList();
            case "machine" -> machine.toList();
            case "maven" -> List.of(maven);
            default -> List.of(() -> Files.isDirectory(given.resolve("bin")) ? given.resolve("bin") : given);
        };
    }

    /** What is on the PATH, then the packages of Debian and of Red Hat, which keep their programs off it. */
    private static Stream<Path> onMachine() {
        Stream<Path> packaged = Stream.concat(folders("/usr/lib/postgresql", ""), folders("/usr", "pgsql-"));
        return Stream.concat(Programs.find("initdb").map(Path::getParent).stream(), packaged)
                .filter(bin -> Files.isExecutable(bin.resolve("postgres")));
    }

    private static Stream<Path> folders(String parent, String prefix) {
        File[] versions = new File(parent).listFiles((folder, name) -> name.startsWith(prefix));
        return Stream.ofNullable(versions)
                .flatMap(Stream::of)
                .map(version -> version.toPath().resolve("bin"))
                .sorted(Comparator.reverseOrder());
    }

    private static PostgresBinaries probe(Path bin) {
        try {
            Path postgres = bin.resolve("postgres").toRealPath();
            String output = Programs.run(PostgresUser.command(bin, List.of(postgres.toString(), "--version")));
            Matcher version = VERSION.matcher(output);
            if (!version.find()) {
                throw new StackException(postgres + " printed no version");
            }
            return new PostgresBinaries(bin, Integer.parseInt(version.group(1)));
        } catch (IOException e) {
            throw new StackException(bin + " holds no program named postgres");
        }
    }
}
