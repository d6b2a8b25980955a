package dev.once.internal.request;

/** What a request is about, and whether its final answer waits for something outside. */
record Resource(String type, String id, boolean awaited) {}
