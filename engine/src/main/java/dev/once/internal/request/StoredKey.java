package dev.once.internal.request;

import java.util.UUID;

/** What is remembered under a key. */
record StoredKey(UUID fingerprint, Status status, Answer answer) {

    enum Status {
        PROCESSING,
        SUCCEEDED,
        FAILED
    }
}
