package dev.once.cli;

import picocli.CommandLine.ExitCode;

/** Ends a command with a message for the user, and no stack trace. */
public final class Failure extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final int exitCode;

    private Failure(String message, int exitCode) {
        super(message);
        this.exitCode = exitCode;
    }

    /** The work could not be done: exit code 1. */
    public static Failure of(String message) {
        return new Failure(message, ExitCode.SOFTWARE);
    }

    /** The arguments or the input are wrong: exit code 2. */
    public static Failure wrongInput(String message) {
        return new Failure(message, ExitCode.USAGE);
    }

    int exitCode() {
        return exitCode;
    }
}
