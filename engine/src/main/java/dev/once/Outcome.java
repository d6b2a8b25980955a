package dev.once;

/** What a batch handler made of one event. */
public sealed interface Outcome {

    /** The event had its effect. A business refusal, such as no stock, is an effect too. */
    Outcome APPLIED = new Applied();

    /** See {@link #APPLIED}. */
    record Applied() implements Outcome {}

    /** The event needs another one first. It is tried again after each event of its key, and on a timer. */
    record Waiting(String why) implements Outcome {}

    /** The event contradicts what is known. It is parked for an operator, and later events of its key go on. */
    record Conflict(String why) implements Outcome {}
}
