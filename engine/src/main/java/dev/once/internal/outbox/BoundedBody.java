package dev.once.internal.outbox;

import java.io.ByteArrayOutputStream;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads a response's body up to a size and a deadline. The client's own timeout ends with the headers. */
final class BoundedBody implements HttpResponse.BodySubscriber<BoundedBody.Read> {
    private static final int MAX_BYTES = 64 << 10;

    /**
     * The start of a body.
     *
     * @param brokeOff whether the connection or the time ran out before the body or the limit did
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Read(byte[] bytes, boolean brokeOff) {}

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final CompletableFuture<Boolean> brokeOff = new CompletableFuture<>();
    private final CompletableFuture<Read> read = brokeOff.thenApply(this::finish);
    private volatile Flow.@Nullable Subscription subscription;

    @SuppressWarnings("FutureReturnValueIgnored") // It returns the same future.
    BoundedBody until(long deadlineNanos) {
        brokeOff.completeOnTimeout(true, deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        return this;
    }

    /** Stops reading, if that is still going on. */
    Read end() {
        brokeOff.complete(true);
        return read.join();
    }

    @Override
    public CompletionStage<Read> getBody() {
        return read;
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription = given;
        if (brokeOff.isDone()) {
            given.cancel();
        } else {
            given.request(Long.MAX_VALUE);
        }
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        for (ByteBuffer buffer : buffers) {
            byte[] part = new byte[Math.min(buffer.remaining(), MAX_BYTES - bytes.size())];
            buffer.get(part);
            bytes.writeBytes(part);
        }
        if (bytes.size() == MAX_BYTES) {
            brokeOff.complete(false);
        }
    }

    @Override
    public void onError(Throwable failure) {
        subscription = null;
        brokeOff.complete(true);
    }

    @Override
    public void onComplete() {
        subscription = null;
        brokeOff.complete(false);
    }

    private Read finish(boolean early) {
        Flow.Subscription unfinished = subscription;
        if (unfinished != null) {
            unfinished.cancel();
        }
        return new Read(bytes.toByteArray(), early);
    }
}
