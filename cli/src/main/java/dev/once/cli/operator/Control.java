package dev.once.cli.operator;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The actions that stop and start the flow. */
@SuppressWarnings("NullAway.Init")
public abstract class Control extends ActionCommand {

    @Mixin
    Filters.Consumer consumer;

    @Mixin
    Filters.All all;

    abstract static class AtOnce extends Control {
        @Mixin
        Filters.Destination destination;

        @Option(names = "--execute", hidden = true, description = "Taken from habit. It changes nothing.")
        boolean execute;

        @Override
        final boolean executes() {
            return true;
        }

        @Override
        final boolean needsConsumers(Query query) {
            return false;
        }
    }

    /** {@code once pause}. */
    @Command(
            name = "pause",
            description = "Stops a consumer or a destination now, on every instance and across restarts.")
    public static final class Pause extends AtOnce {}

    /** {@code once resume}. */
    @Command(
            name = "resume",
            description = "Starts a consumer or a destination that is paused, or has stopped by itself.")
    public static final class Resume extends AtOnce {}

    /** {@code once skip}. */
    @Command(name = "skip", description = "Accepts a gap in a topic, or parks the event that a partition is stuck on.")
    public static final class Skip extends Control {
        @Option(names = "--execute", order = 70, description = Repair.EXECUTE)
        boolean execute;

        @Override
        boolean executes() {
            return execute;
        }

        @Override
        boolean needsConsumers(Query query) {
            return true;
        }
    }
}
