package dev.once.stack;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A network between a service and PostgreSQL, on loopback, that breaks on request. */
public final class FaultProxy implements AutoCloseable {

    /** A fault that waits for the next transaction that writes with {@code COPY}, as every batch of new events does. */
    public enum Trap {
        /** The transaction commits, and the connection breaks before its client hears so. */
        CUT_AT_COMMIT,
        /** The transaction commits, and its client hears nothing more. */
        STALL_AT_COMMIT,
        /** PostgreSQL hears nothing more in the middle of the COPY, as when its client is frozen. */
        STALL_IN_COPY
    }

    private static final String COMMITTED = "C\0\0\0\13COMMIT\0";

    private final Database target;
    private final URI address;
    private final ServerSocket listener;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable Trap> trap = new AtomicReference<>();
    private final AtomicInteger trapsFired = new AtomicInteger();
    private volatile long delayNanos;
    private volatile boolean refusing;

    private FaultProxy(Database target) throws IOException {
        this.target = target;
        this.address = URI.create(target.url().substring("jdbc:".length()));
        this.listener = new ServerSocket();
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
    }

    public static FaultProxy to(Database target) {
        try {
            FaultProxy proxy = new FaultProxy(target);
            daemon(proxy::accept);
            return proxy;
        } catch (IOException e) {
            throw new StackException("Cannot listen on loopback", e);
        }
    }

    /** The same database, reached through this proxy. */
    public Database database() {
        String url = "jdbc:postgresql://" + Ports.LOOPBACK + ":" + listener.getLocalPort() + address.getPath();
        return new Database(url, target.username(), target.password());
    }

    /** Breaks the open connections, stalled ones too. Returns how many there were. */
    public int cut() {
        int open = links.size();
        links.forEach(Link::close);
        return open;
    }

    /** Silences the open connections until they are cut; neither end hears of it. New ones work. Returns how many. */
    public int stall() {
        links.forEach(link -> link.stalled = true);
        return links.size();
    }

    /** Turns new connections away, or lets them in again. */
    public void refuse(boolean refuse) {
        refusing = refuse;
    }

    /** Adds this much to each round trip. */
    public void delay(Duration delay) {
        delayNanos = delay.toNanos();
    }

    /** Sets the one trap, or with null takes it away. */
    public void set(@Nullable Trap next) {
        trap.set(next);
    }

    public int trapsFired() {
        return trapsFired.get();
    }

    @Override
    public void close() {
        quietly(listener);
        cut();
    }

    private void accept() {
        while (!listener.isClosed()) {
            Socket client = null;
            try {
                client = listener.accept();
                if (refusing) {
                    client.close();
                } else {
                    new Link(client, new Socket(address.getHost(), address.getPort())).start();
                }
            } catch (IOException serverIsAway) {
                quietly(client);
            }
        }
    }

    private boolean fires(Trap kind) {
        boolean fires = trap.compareAndSet(kind, null);
        trapsFired.addAndGet(fires ? 1 : 0);
        return fires;
    }

    private static void daemon(Runnable work) {
        Thread thread = new Thread(work, "fault-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private static void quietly(@Nullable AutoCloseable socket) {
        try {
            if (socket != null) {
                socket.close();
            }
        } catch (Exception alreadyBroken) {
            // There is nothing left to release.
        }
    }

    private final class Link {
        private final Socket client;
        private final Socket server;
        private final CountDownLatch closed = new CountDownLatch(1);
        private volatile boolean stalled;
        private volatile boolean clientSpokeLast;
        private boolean copied;

        Link(Socket client, Socket server) {
            this.client = client;
            this.server = server;
        }

        void start() throws IOException {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            links.add(this);
            daemon(() -> pump(false));
            daemon(() -> pump(true));
        }

        void close() {
            links.remove(this);
            closed.countDown();
            quietly(client);
            quietly(server);
        }

        private void pump(boolean replies) {
            byte[] chunk = new byte[64 * 1024];
            try {
                InputStream in = (replies ? server : client).getInputStream();
                OutputStream out = (replies ? client : server).getOutputStream();
                for (int length = in.read(chunk); length > 0; length = in.read(chunk)) {
                    if (replies) {
                        inspect(chunk, length);
                    } else {
                        clientSpokeLast = true;
                    }
                    if (stalled) {
                        break;
                    }
                    out.write(chunk, 0, length);
                }
                if (stalled) {
                    closed.await();
                }
            } catch (IOException | InterruptedException broken) {
                // The other end learns of it when its socket closes.
            }
            if (!stalled) {
                close();
            }
        }

        private void inspect(byte[] reply, int length) {
            if (clientSpokeLast) {
                clientSpokeLast = false;
                LockSupport.parkNanos(delayNanos);
            }
            // CopyInResponse, in binary format.
            if (length > 5 && reply[0] == 'G' && reply[1] == 0 && reply[5] == 1) {
                copied = true;
                stalled = stalled || fires(Trap.STALL_IN_COPY);
            } else if (copied
                    && length < 128
                    && new String(reply, 0, length, StandardCharsets.ISO_8859_1).contains(COMMITTED)) {
                copied = false;
                stalled = stalled || fires(Trap.STALL_AT_COMMIT);
                if (fires(Trap.CUT_AT_COMMIT)) {
                    close();
                }
            }
        }
    }
}
