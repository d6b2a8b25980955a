package dev.once.bench.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One connection that sends charges. The JDK's HTTP client would take as much processor time as the server that is being
 * measured, on the same cores, and flatten every ratio.
 */
final class Caller implements AutoCloseable {
    static final int AMOUNT = 1000;

    private final int port;
    private @Nullable Socket socket;
    private InputStream in = InputStream.nullInputStream();

    interface Script {
        void run(int index, Caller caller) throws Exception;
    }

    private Caller(int port) {
        this.port = port;
    }

    /** Runs the script on this many connections at once, spread over the instances. */
    static void inParallel(int callers, List<ProducerInstance> instances, Script script) throws Exception {
        List<Callable<Boolean>> tasks = new ArrayList<>();
        for (int i = 0; i < callers; i++) {
            int index = i;
            tasks.add(() -> {
                try (Caller caller =
                        new Caller(instances.get(index % instances.size()).port())) {
                    script.run(index, caller);
                }
                return true;
            });
        }
        ExecutorService threads = Executors.newFixedThreadPool(callers);
        try {
            for (Future<Boolean> task : threads.invokeAll(tasks)) {
                task.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    /** Throws unless the answer is 200. */
    void charge(String path, String key, long user) throws IOException {
        if (socket == null) {
            socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setTcpNoDelay(true);
            in = new BufferedInputStream(socket.getInputStream());
        }
        String body = "{\"userId\":" + user + ",\"amount\":" + AMOUNT + "}";
        String request = "POST " + path + " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
                + "Idempotency-Key: " + key + "\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
        socket.getOutputStream().write(request.getBytes(US_ASCII));

        String status = line();
        if (!status.startsWith("HTTP/1.1 200")) {
            throw new IllegalStateException("Wrong result: " + path + " answers " + status);
        }
        skipRest();
    }

    private void skipRest() throws IOException {
        int length = -1;
        boolean closing = false;
        for (String header = line(); !header.isEmpty(); header = line()) {
            if (header.startsWith("Content-Length: ")) {
                length = Integer.parseInt(header.substring("Content-Length: ".length()));
            }
            closing |= header.equals("Connection: close");
        }
        if (length >= 0) {
            in.skipNBytes(length);
        }
        while (length < 0) {
            int chunk = Integer.parseInt(line(), 16);
            in.skipNBytes(chunk + 2L);
            length = chunk == 0 ? 0 : -1;
        }
        if (closing) {
            close();
        }
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c = in.read(); c != '\n'; c = in.read()) {
            if (c < 0) {
                throw new EOFException("The producer closed the connection");
            }
            line.append((char) c);
        }
        return line.toString().strip();
    }

    @Override
    public void close() throws IOException {
        if (socket != null) {
            socket.close();
            socket = null;
        }
    }
}
