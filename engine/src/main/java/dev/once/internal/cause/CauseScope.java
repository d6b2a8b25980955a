package dev.once.internal.cause;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a cause current while its handler runs. */
public final class CauseScope {
    static final ThreadLocal<@Nullable Cause> CURRENT = new ThreadLocal<>();

    private CauseScope() {}

    public static <T> T within(Cause cause, Supplier<T> work) {
        Cause outer = CURRENT.get();
        CURRENT.set(cause);
        try {
            return work.get();
        } finally {
            CURRENT.set(outer);
        }
    }
}
