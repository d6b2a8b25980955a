package dev.once.stack;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Ports on the loopback address. */
public final class Ports {

    public static final String LOOPBACK = "127.0.0.1";

    // Below the range that systems give to outgoing connections, so that none takes the port of a stopped server.
    private static final int FIRST = 20_000;
    private static final int COUNT = 12_000;
    private static final AtomicInteger NEXT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

    private Ports() {}

    /** A port that nothing listens on, and another one on each call. */
    public static int free() {
        for (int tried = 0; tried < COUNT; tried++) {
            int port = FIRST + Math.floorMod(NEXT.getAndIncrement(), COUNT);
            if (isFree(port)) {
                return port;
            }
        }
        throw new StackException("No port from " + FIRST + " to " + (FIRST + COUNT) + " is free on " + LOOPBACK + ".");
    }

    public static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }

    /** Throws, naming the server that wanted it, if the port is taken. */
    public static void requireFree(int port, String server) {
        if (!isFree(port)) {
            throw new StackException("Port " + port + " is in use, so " + server
                    + " cannot start. Stop the program that listens on it, or choose another port.");
        }
    }
}
