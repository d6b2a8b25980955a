package dev.once.bench;

import java.nio.file.Files;
import java.nio.file.Path;

/** Where the built project is. */
public final class Project {

    private Project() {}

    /** {@code bench/run} names it, and tests run one folder below it. */
    public static Path root() {
        return Path.of(System.getProperty("once.root", "..")).toAbsolutePath().normalize();
    }

    /** The runnable jar of {@code consumer} or {@code producer}. */
    public static Path jar(String service) {
        Path jar = root().resolve(service + "/target/" + service + ".jar");
        if (!Files.exists(jar)) {
            throw new IllegalStateException(jar + " is missing. Build it with: mvn -DskipTests package");
        }
        return jar;
    }
}
