package dev.once.internal.batch;

import dev.once.internal.cause.Cause;
import dev.once.internal.envelope.PackedHeaders;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** One call of a handler, as the outbox sees it. */
final class EventCause implements Cause {
    private static final PackedHeaders.Name TRACE_PARENT = new PackedHeaders.Name("traceparent");
    private static final PackedHeaders.Name TRACE_STATE = new PackedHeaders.Name("tracestate");
    private static final PackedHeaders.Name CE_TRACE_PARENT = new PackedHeaders.Name("ce_traceparent");
    private static final PackedHeaders.Name CE_TRACE_STATE = new PackedHeaders.Name("ce_tracestate");

    private static final class Count {
        final String destination;
        final String type;
        int sent;

        Count(String destination, String type) {
            this.destination = destination;
            this.type = type;
        }
    }

    private final Entry entry;
    private final boolean followsRestore;
    private final boolean maySend;
    private final List<Count> counts = new ArrayList<>();

    EventCause(Entry entry, boolean followsRestore, boolean maySend) {
        this.entry = entry;
        this.followsRestore = followsRestore;
        this.maySend = maySend;
    }

    boolean hasSent() {
        return !counts.isEmpty();
    }

    @Override
    public UUID ledgerKey() {
        return entry.envelope().identity().key();
    }

    @Override
    public @Nullable String traceParent() {
        return header(TRACE_PARENT, CE_TRACE_PARENT);
    }

    @Override
    public @Nullable String traceState() {
        return header(TRACE_STATE, CE_TRACE_STATE);
    }

    @Override
    public boolean followsRestore() {
        return followsRestore;
    }

    @Override
    public int nextPlace(String destination, String type) {
        Assert.state(maySend, "A consumer that is declared a projection must not send messages");
        for (Count count : counts) {
            if (count.destination.equals(destination) && count.type.equals(type)) {
                return ++count.sent;
            }
        }
        counts.add(new Count(destination, type));
        return 0;
    }

    private @Nullable String header(PackedHeaders.Name name, PackedHeaders.Name otherName) {
        String value = entry.record().headers().hint(name);
        return value == null ? entry.record().headers().hint(otherName) : value;
    }
}
