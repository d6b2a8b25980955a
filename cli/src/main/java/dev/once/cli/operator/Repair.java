package dev.once.cli.operator;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The actions that run as jobs, and are dry runs until given {@code --execute}. */
@SuppressWarnings("NullAway.Init")
public abstract class Repair extends ActionCommand {
    static final String EXECUTE = "Carry it out. Without this it is a dry run, which changes nothing.";

    @Option(names = "--execute", order = 70, description = EXECUTE)
    boolean execute;

    @Option(names = "--detach", order = 71, description = "With --execute, start the job and do not wait for it.")
    boolean detach;

    @Override
    final boolean executes() {
        return execute;
    }

    @Override
    final boolean detaches() {
        return detach;
    }

    @Override
    boolean needsConsumers(Query query) {
        return !query.has("destination");
    }

    abstract static class OfSelection extends Repair {
        @Mixin
        Filters.Content content;

        @Mixin
        Filters.Ids ids;

        @Mixin
        Filters.All all;
    }

    abstract static class OfDeliveries extends OfSelection {
        @Mixin
        Filters.Destination destination;

        @Mixin
        Filters.Status status;

        @Override
        final boolean needsConsumers(Query query) {
            return false;
        }
    }

    /** {@code once redrive}. */
    @Command(
            name = "redrive",
            description = "Tries parked events again, in their order, and then those that they held.")
    public static final class Redrive extends OfSelection {
        @Mixin
        Filters.Consumer consumer;

        @Mixin
        Filters.Parked parked;
    }

    /** {@code once discard}. */
    @Command(
            name = "discard",
            description = "Gives parked events up for good. With --destination, drops queued messages.")
    public static final class Discard extends OfSelection {
        @Mixin
        Filters.Consumer consumer;

        @Mixin
        Filters.Parked parked;

        @Mixin
        Filters.Destination destination;

        @Mixin
        Filters.Status status;
    }

    /** {@code once resend}. */
    @Command(
            name = "resend",
            description = "Sends failed, unknown or retrying messages again now, under their first ids.")
    public static final class Resend extends OfDeliveries {}

    /** {@code once mark-delivered}. */
    @Command(name = "mark-delivered", description = "Records that the receiver has these failed or unknown messages.")
    public static final class MarkDelivered extends OfDeliveries {}

    /** {@code once replay}. */
    @Command(name = "replay", description = "Reads a consumer's topics again, and applies only what never was.")
    public static final class Replay extends Repair {
        @Mixin
        Filters.Consumer consumer;

        @Option(
                names = "--from",
                order = 2,
                paramLabel = "WHERE",
                description =
                        "A time, such as 2027-01-31T09:00Z or 2h (ago), or PARTITION:OFFSET for each partition to read. Default: the start.")
        List<String> from = new ArrayList<>();

        @Option(
                names = "--to",
                order = 3,
                paramLabel = "WHERE",
                description =
                        "A time, which is left out, or PARTITION:OFFSET, which is read. Default: where the consumer stands.")
        List<String> to = new ArrayList<>();

        @Option(
                names = "--below-floor",
                order = 4,
                description =
                        "Also read what lies before this consumer's first start. An earlier consumer may have applied it.")
        boolean belowFloor;
    }

    /** {@code once rebuild}. */
    @Command(
            name = "rebuild",
            description = "Builds a projection afresh beside the live one, shows the difference, and swaps.")
    public static final class Rebuild extends Repair {
        @Mixin
        Filters.Consumer consumer;
    }
}
