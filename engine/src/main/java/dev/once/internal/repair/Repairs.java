package dev.once.internal.repair;

/** What an operator can do to one consumer's records. */
public record Repairs(Redriver redriver, Replayer replayer, Rebuilder rebuilder, History history) {}
