package dev.once.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.IVersionProvider;

/** The folder that {@code bin/once} was started from. */
public final class Installation implements IVersionProvider {

    /** The jar of the {@code consumer} or the {@code producer}. */
    public static Path serviceJar(String service) {
        return file("services/" + service + ".jar");
    }

    @Override
    public String[] getVersion() throws IOException {
        return new String[] {"once " + Files.readString(file("VERSION")).strip()};
    }

    private static Path file(String name) {
        Path file = Path.of(System.getProperty("once.home", "")).resolve(name);
        if (!Files.isRegularFile(file)) {
            throw Failure.of(file.toAbsolutePath() + " is missing. Start this with ./once, or an archive's bin/once.");
        }
        return file;
    }
}
