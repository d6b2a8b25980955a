package dev.once.internal.request;

/** How a request ended: the {@code outcome} of the metric {@code once.requests}. */
enum Verdict {
    /** Its writes are committed. */
    APPLIED,
    /** Its writes are rolled back, and its answer is stored. */
    REFUSED,
    /** It was invalid or it failed, and its key is free. */
    UNSTORED,
    /** It was answered before. */
    DUPLICATE,
    /** Its key belongs to another request. */
    CONFLICT,
    /** Its twin is still running. */
    BUSY,
    /** Its key or its size is unusable. */
    UNUSABLE
}
