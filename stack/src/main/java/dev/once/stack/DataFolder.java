package dev.once.stack;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The folder that holds a stack's data, locked against a second stack. */
final class DataFolder implements AutoCloseable {

    private final Path path;
    private final FileChannel lock;
    private final @Nullable Watchdog remover;

    private DataFolder(Path path, @Nullable Watchdog remover) throws IOException {
        this.path = path;
        this.remover = remover;
        lock = FileChannel.open(path.resolve("stack.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (!tryLock()) {
            lock.close();
            throw new StackException("The data folder " + path
                    + " is in use by another running stack. Stop that one, or choose another folder.");
        }
    }

    static DataFolder kept(Path path) {
        try {
            return new DataFolder(createPrivate(path.toAbsolutePath().normalize()), null);
        } catch (IOException e) {
            throw new StackException("Cannot use " + path + " as the data folder", e);
        }
    }

    static DataFolder temporary() {
        try {
            Path path = Files.createTempDirectory("once-stack-").toAbsolutePath();
            // The pause lets the servers' own watchdogs end them first.
            return new DataFolder(path, new Watchdog("sleep 2; rm -rf -- \"$1\"", path.toString()));
        } catch (IOException e) {
            throw new StackException("Cannot create a temporary data folder", e);
        }
    }

    Path path() {
        return path;
    }

    boolean isTemporary() {
        return remover != null;
    }

    /** A folder inside this one that only its owner can open, whatever the permissions of the one around it. */
    Path inner(String name) {
        try {
            return createPrivate(path.resolve(name));
        } catch (IOException e) {
            throw new StackException("Cannot create " + path.resolve(name), e);
        }
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new StackException("Cannot unlock " + path, e);
        }
        if (remover != null) {
            Programs.run(List.of("rm", "-rf", "--", path.toString()));
            remover.cancel();
        }
    }

    private boolean tryLock() throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException heldByThisJvm) {
            return false;
        }
    }

    private static Path createPrivate(Path folder) throws IOException {
        return Files.isDirectory(folder)
                ? folder
                : Files.createDirectories(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
}
