package dev.once.internal.cause;

/**
 * A Spring application event: a consumer has read further than its checkpoint says, so the database has lost its latest
 * history. Listeners run in the transaction that records this, before any of the lost records is applied again.
 */
public record DatabaseRestored(String consumer) {}
