package dev.once.internal.outbox;

import java.io.Serializable;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** W3C trace context, passed on unchanged. */
record TraceContext(String parent, @Nullable String state) implements Serializable {
    static final String PARENT = "traceparent";
    static final String STATE = "tracestate";

    private static final Pattern VALID_PARENT =
            Pattern.compile("(?!ff)[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}");
    private static final Pattern VALID_STATE = Pattern.compile("[ -~]{1,512}");

    /** Drops what is not valid, as the specification says: it came from outside, and goes into headers. */
    static @Nullable TraceContext of(@Nullable String parent, @Nullable String state) {
        if (parent == null || !VALID_PARENT.matcher(parent).matches()) {
            return null;
        }
        return new TraceContext(
                parent, state != null && VALID_STATE.matcher(state).matches() ? state : null);
    }

    int length() {
        return PARENT.length() + parent.length() + (state == null ? 0 : STATE.length() + state.length());
    }

    void addTo(BiConsumer<String, String> headers) {
        headers.accept(PARENT, parent);
        if (state != null) {
            headers.accept(STATE, state);
        }
    }
}
