package dev.once.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The machine's {@code redis-server} on a free loopback port, keeping nothing on disk. It ends with this JVM. */
public final class RedisServer implements AutoCloseable {
    public static final String PROGRAM = "redis-server";

    private final int port = Ports.free();
    private final Path folder;
    private Child child;

    /** Returns once the server listens. Its log goes to the folder. */
    public RedisServer(Path folder) {
        this.folder = folder;
        this.child = launch(port, folder);
    }

    private static Child launch(int port, Path folder) {
        Path program = Programs.find(PROGRAM)
                .orElseThrow(() -> new StackException(PROGRAM + " is not on the PATH. Install it to use Redis."));
        List<String> command = List.of(program.toString(), "--bind", Ports.LOOPBACK, "--port", "" + port, "--save", "");
        Child child = new Child(
                "Redis", new ProcessBuilder(command).directory(folder.toFile()), folder.resolve("redis.log"), "KILL");
        child.await(() -> listens(port));
        return child;
    }

    private static boolean listens(int port) {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    public String url() {
        return "redis://" + Ports.LOOPBACK + ":" + port;
    }

    /** How often the server has run this command, such as {@code set}. */
    public long calls(String command) {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write("info commandstats\r\nquit\r\n".getBytes(UTF_8));
            String stats = new String(socket.getInputStream().readAllBytes(), UTF_8);
            Matcher calls =
                    Pattern.compile("cmdstat_" + command + ":calls=(\\d+)").matcher(stats);
            return calls.find() ? Long.parseLong(calls.group(1)) : 0;
        } catch (IOException e) {
            throw new StackException("Redis does not answer", e);
        }
    }

    /** Starts an empty server on the same port, in place of this one. */
    public void restart() {
        child.kill();
        child = launch(port, folder);
    }

    /** Sends SIGKILL, waits for the end, and returns the exit code, which is 137 if the signal ended it. */
    public int kill() {
        return child.kill();
    }

    /** Sends SIGSTOP: connections stay open, and nothing answers. */
    public void freeze() {
        child.signal("STOP");
    }

    @Override
    public void close() {
        kill();
    }
}
