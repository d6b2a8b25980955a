package dev.once.internal.envelope;

import dev.once.internal.ledger.Identity;
import java.time.Instant;

/** What is known of an event whatever form it came in. The fingerprint covers its type and data. */
public record Envelope(Identity identity, String type, Instant time, long fingerprint) {}
