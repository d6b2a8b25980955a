package dev.once.internal.batch;

import java.util.List;

/** How one transaction is to run, and how far it came: enough to find the event behind a failure. */
final class Attempt {
    final boolean obeysPause;
    /** Whether it keeps the consumer's other transactions out. */
    final boolean alone;
    /** Whether an applied event has its key's waiting events tried. */
    final boolean wakes;

    /** Whether the application's code has run. A failure before that is no event's fault. */
    boolean handled;
    /** The index of the item that was being read or handled, or -1. */
    int current = -1;
    /** The waiting records that were brought in. */
    List<Item> dormant = List.of();

    Attempt(boolean obeysPause, boolean alone, boolean wakes) {
        this.obeysPause = obeysPause;
        this.alone = alone;
        this.wakes = wakes;
    }
}
