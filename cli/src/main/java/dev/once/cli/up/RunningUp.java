package dev.once.cli.up;

import com.sun.security.auth.module.UnixSystem;
import dev.once.cli.Failure;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A running {@code once up}, as this user's other commands find it. Each one keeps a locked file in a folder that only
 * the user can open; a file whose lock is free is what a killed one left.
 *
 * @param startedIn the folder in which it was started, which tells several apart
 * @param token the operator token of both services
 */
public record RunningUp(Path startedIn, String bootstrapServers, String producerUrl, String consumerUrl, String token) {

    private static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rwx------");

    /** The one that is running, or of several the one started in the current folder. Fails if that leaves a choice. */
    public static Optional<RunningUp> find() {
        List<RunningUp> all = all();
        Path here = Path.of("").toAbsolutePath();
        List<RunningUp> meant = all.size() < 2
                ? all
                : all.stream().filter(up -> up.startedIn.equals(here)).toList();
        if (all.size() > 1 && meant.size() != 1) {
            throw Failure.wrongInput("More than one `once up` is running. Run this in the folder where yours was"
                    + " started, or give its address:\n"
                    + all.stream().map(up -> "  " + up).collect(Collectors.joining("\n")));
        }
        return meant.stream().findFirst();
    }

    /** Lets others find this one, until the result is closed or the process ends. */
    Closeable announce() throws IOException {
        Path folder = folder();
        Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(PRIVATE));
        if (!isPrivate(folder)) {
            throw Failure.of(folder + " is not private to this user, so it cannot hold the operator token. Remove it.");
        }
        Path draft = Files.createTempFile(folder, "up-", ".draft");
        FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE);
        channel.lock();
        Properties fields = new Properties();
        fields.setProperty("startedIn", startedIn.toString());
        fields.setProperty("bootstrapServers", bootstrapServers);
        fields.setProperty("producerUrl", producerUrl);
        fields.setProperty("consumerUrl", consumerUrl);
        fields.setProperty("token", token);
        fields.store(Channels.newOutputStream(channel), null);
        Path file = folder.resolve(ProcessHandle.current().pid() + ".properties");
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        return () -> {
            Files.deleteIfExists(file);
            channel.close();
        };
    }

    /** Leaves the token out. */
    @Override
    public String toString() {
        return startedIn + ": Kafka " + bootstrapServers + ", producer " + producerUrl + ", consumer " + consumerUrl;
    }

    private static List<RunningUp> all() {
        Path folder = folder();
        List<RunningUp> running = new ArrayList<>();
        try {
            if (Files.isDirectory(folder) && isPrivate(folder)) {
                try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.properties")) {
                    for (Path file : files) {
                        readIfRunning(file).ifPresent(running::add);
                    }
                }
            }
            return running;
        } catch (IOException e) {
            throw Failure.of("Cannot look for a running `once up` in " + folder + ": " + e);
        }
    }

    private static Optional<RunningUp> readIfRunning(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            if (channel.tryLock(0, Long.MAX_VALUE, true) != null) {
                Files.deleteIfExists(file);
                return Optional.empty();
            }
            Properties fields = new Properties();
            fields.load(Channels.newInputStream(channel));
            return Optional.of(new RunningUp(
                    Path.of(fields.getProperty("startedIn", "")),
                    fields.getProperty("bootstrapServers", ""),
                    fields.getProperty("producerUrl", ""),
                    fields.getProperty("consumerUrl", ""),
                    fields.getProperty("token", "")));
        } catch (NoSuchFileException justStopped) {
            return Optional.empty();
        }
    }

    private static Path folder() {
        return Path.of(System.getProperty("java.io.tmpdir"), "once-up-" + new UnixSystem().getUid());
    }

    private static boolean isPrivate(Path folder) throws IOException {
        Number owner = (Number) Files.getAttribute(folder, "unix:uid", LinkOption.NOFOLLOW_LINKS);
        return owner.longValue() == new UnixSystem().getUid()
                && Files.getPosixFilePermissions(folder, LinkOption.NOFOLLOW_LINKS)
                        .equals(PRIVATE);
    }
}
