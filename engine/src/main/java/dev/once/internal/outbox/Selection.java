package dev.once.internal.outbox;

import java.util.List;

/** A statement, or its {@code from} and {@code where} clauses, with the parameters. */
record Selection(String sql, List<Object> parameters) {}
