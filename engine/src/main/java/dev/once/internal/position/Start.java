package dev.once.internal.position;

/** Where to begin a topic for which the Kafka group has offsets and the database has no checkpoint. */
public enum Start {
    /** Go on where an earlier consumer stopped, and never read what it handled. */
    GROUP_OFFSETS,
    /** Read the whole topic. */
    EARLIEST
}
