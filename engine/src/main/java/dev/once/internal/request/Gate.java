package dev.once.internal.request;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps the twins of a request on another instance off the database. It may be wrong either way, and never judges. */
interface Gate {
    Pass FREE_PASS = answered -> {};

    /** Null while another instance holds the key. */
    @Nullable
    Pass enter(UUID id);

    interface Pass {
        void leave(boolean answered);
    }
}
