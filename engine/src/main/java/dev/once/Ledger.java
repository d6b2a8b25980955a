package dev.once;

/** The consumers' ledger, for code that is not a consumer: an existing listener, a scheduled job, a batch run again. */
public interface Ledger {

    /**
     * Runs {@code effect} unless one has committed under this name and id. It joins the current transaction, or starts
     * one. The record commits with the effect's writes, and rolls back with them. A second caller with the same id waits
     * for the first one's transaction to end.
     *
     * @param name what the id is unique within. A consumer of this name takes the ids as applied, for events with no
     *     source.
     * @param id up to 1,024 characters
     * @return whether the effect ran
     */
    boolean once(String name, String id, Runnable effect);
}
