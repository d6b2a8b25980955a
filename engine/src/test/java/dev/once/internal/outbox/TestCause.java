package dev.once.internal.outbox;

import dev.once.internal.cause.Cause;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** Stands for an event in a handler. */
record TestCause(
        UUID ledgerKey, String traceParent, String traceState, boolean followsRestore, Map<String, Integer> sent)
        implements Cause {
    static final String PARENT = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

    TestCause(UUID ledgerKey, boolean followsRestore) {
        this(ledgerKey, PARENT, "shop=1", followsRestore, new HashMap<>());
    }

    @Override
    public int nextPlace(String destination, String type) {
        return sent.merge(destination + " " + type, 1, Integer::sum) - 1;
    }
}
