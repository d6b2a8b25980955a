package dev.once.stack.sandbox;

/** What a partner answers, with a JSON body or an empty one. */
record Answer(int status, String body) {
    static final Answer TAKEN = new Answer(204, "");
    /** The connection is dropped instead. */
    static final Answer LOST = new Answer(0, "");
}
