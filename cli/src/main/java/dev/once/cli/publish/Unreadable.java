package dev.once.cli.publish;

/** A fault in a file's syntax, past which its rows cannot be told apart. */
final class Unreadable extends Exception {

    private static final long serialVersionUID = 1L;

    Unreadable(String place, String why) {
        super(place + ": " + why, null, false, false);
    }
}
