package dev.once.internal.outbox;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one kind of destination is served. A {@link RelayLoop} calls it in rounds from one thread: {@link #record} and
 * {@link #claim} in a transaction that holds the destination's lock, and after the commit {@link #dispatch}.
 */
interface Lane {

    /** Takes in the attempts that have ended, and returns whether there are any to record. */
    boolean collect();

    /**
     * Writes what became of the collected attempts. If the commit is in doubt, it is called for them again.
     *
     * @param unbroken whether this round follows straight on the one that claimed them. If not, the database may have
     *     been restored, and their positions given to other messages.
     */
    void record(boolean unbroken);

    /** Deals with what an earlier round left unfinished: another relay's, or else one of ours whose commit was in doubt. */
    default void recover(boolean ofAnotherRelay) {}

    /** How many messages it would take now. */
    int room();

    /** Picks at most so many messages, each the next of its key. */
    Claim claim(int limit);

    void dispatch(List<StoredMessage> messages) throws InterruptedException;

    /** How long to let work gather before the next round. */
    Duration linger();

    boolean isIdle();

    /** Why nothing gets through at present. It holds no secret. */
    @Nullable
    String trouble();

    /** Whether attempts that are claimed and have not started must be given back. */
    default void halt(boolean halted) {}

    void close();

    /**
     * What a round picked.
     *
     * @param more whether another round would find work at once
     */
    record Claim(List<StoredMessage> messages, boolean more) {
        static final Claim NOTHING = new Claim(List.of(), false);
    }
}
