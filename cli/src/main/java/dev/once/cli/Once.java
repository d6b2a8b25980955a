package dev.once.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.cli.demo.Demo;
import dev.once.cli.operator.Completion;
import dev.once.cli.operator.Control;
import dev.once.cli.operator.History;
import dev.once.cli.operator.ListCommand;
import dev.once.cli.operator.Repair;
import dev.once.cli.operator.Status;
import dev.once.cli.operator.Trace;
import dev.once.cli.publish.Publish;
import dev.once.cli.up.Up;
import dev.once.stack.StackException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code once} command. */
@Command(
        name = "once",
        description = "Makes each business effect happen once, however often its message arrives.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = Installation.class,
        footer = {"", "Each command explains itself with --help. Exit codes: 0 done, 1 failed, 2 wrong usage or input."
        },
        subcommands = {
            Demo.class,
            Up.class,
            Publish.class,
            Status.class,
            Trace.class,
            ListCommand.Parked.class,
            ListCommand.Deliveries.class,
            ListCommand.Applied.class,
            Repair.Redrive.class,
            Repair.Discard.class,
            Repair.Resend.class,
            Repair.MarkDelivered.class,
            Repair.Replay.class,
            Repair.Rebuild.class,
            Control.Pause.class,
            Control.Resume.class,
            Control.Skip.class,
            History.Jobs.class,
            History.Cancel.class,
            History.Audit.class,
            Completion.class,
        })
public final class Once {

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    public static void main(String[] arguments) {
        // Kafka's clients would log to the terminal. Commands report failures in their own words.
        System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
        System.setProperty("slf4j.internal.verbosity", "WARN");
        CommandLine once = commandLine().setOut(writer(FileDescriptor.out)).setErr(writer(FileDescriptor.err));
        int exitCode = once.execute(arguments);
        once.getOut().flush();
        once.getErr().flush();
        System.exit(exitCode);
    }

    public static CommandLine commandLine() {
        return new CommandLine(new Once())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(Once::explainUsage)
                .setExecutionExceptionHandler(Once::explainFailure);
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
    }

    private static int explainUsage(ParameterException wrong, String[] arguments) {
        CommandLine command = wrong.getCommandLine();
        PrintWriter err = command.getErr();
        if (arguments.length == 0) {
            command.usage(err);
        } else {
            err.println(Terminal.lines(String.valueOf(wrong.getMessage())));
            UnmatchedArgumentException.printSuggestions(wrong, err);
            err.println("See: " + command.getCommandSpec().qualifiedName() + " --help");
        }
        return ExitCode.USAGE;
    }

    private static int explainFailure(Exception failure, CommandLine command, ParseResult parsed) throws Exception {
        if (!(failure instanceof Failure || failure instanceof StackException)) {
            throw failure;
        }
        command.getErr().println(Terminal.lines(String.valueOf(failure.getMessage())));
        return failure instanceof Failure own ? own.exitCode() : ExitCode.SOFTWARE;
    }
}
