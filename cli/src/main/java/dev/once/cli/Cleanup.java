package dev.once.cli;

import java.io.PrintWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;

/** Closes what a command has started, last first, when it ends or on Ctrl-C. */
public final class Cleanup implements AutoCloseable {

    private final PrintWriter err;
    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private volatile boolean interrupted;

    public Cleanup(PrintWriter err) {
        this.err = err;
        Runtime.getRuntime().addShutdownHook(new Thread(this::onShutdown, "cleanup"));
    }

    public synchronized <T extends AutoCloseable> T add(T resource) {
        started.push(resource);
        return resource;
    }

    /** Whether Ctrl-C or SIGTERM is ending the command. */
    public boolean isInterrupted() {
        return interrupted;
    }

    /** After Ctrl-C this never returns, so that servers which were told to stop are not reported as failed. */
    @Override
    public void close() {
        while (interrupted) {
            LockSupport.park();
        }
        closeAll();
    }

    private synchronized void onShutdown() {
        if (!started.isEmpty()) {
            interrupted = true;
            err.println("Stopping.");
            closeAll();
        }
    }

    private synchronized void closeAll() {
        while (!started.isEmpty()) {
            try {
                started.pop().close();
            } catch (Exception e) {
                err.println("Could not stop everything cleanly: " + e);
            }
        }
    }
}
