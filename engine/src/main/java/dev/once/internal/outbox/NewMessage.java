package dev.once.internal.outbox;

import java.io.Serializable;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A message between its send and its row.
 *
 * @param inDoubt whether the receiver may have it already, from history that a restore has lost
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost on the hottest path.
record NewMessage(
        UUID id,
        Instant time,
        String destination,
        String type,
        byte @Nullable [] key,
        byte[] data,
        @Nullable UUID event,
        @Nullable TraceContext trace,
        boolean inDoubt)
        implements Serializable {

    private static final int OBJECT_BYTES = 200;

    @Nullable
    String traceParent() {
        return trace == null ? null : trace.parent();
    }

    @Nullable
    String traceState() {
        return trace == null ? null : trace.state();
    }

    int bytes() {
        return data.length + (key == null ? 0 : key.length);
    }

    int heapBytes() {
        return OBJECT_BYTES + bytes();
    }
}
