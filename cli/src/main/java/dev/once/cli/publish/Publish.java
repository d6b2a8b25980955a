package dev.once.cli.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.cli.Failure;
import dev.once.cli.Progress;
import dev.once.cli.Terminal;
import dev.once.cli.up.RunningUp;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code once publish}. */
@Command(
        name = "publish",
        sortOptions = false,
        description = {
            "Publishes the shop's events from a file of JSON Lines, a JSON array or CSV.",
            "Each event goes to its type's topic and key. The whole file is checked first, by the consumer's own rules,"
                    + " and nothing is sent if a row is wrong. Ids come from the rows, so a second run is harmless."
        },
        footer = {
            "",
            "Examples:",
            "  once publish events.jsonl",
            "  once publish goods.csv --type stock.received --id-from receipt,productId"
        })
@SuppressWarnings("NullAway.Init")
public final class Publish implements Callable<Integer> {

    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "The file, or - for standard input.")
    Path file;

    @Option(
            names = "--bootstrap-server",
            paramLabel = "HOST:PORT",
            description = "The Kafka cluster. Default: that of the running `once up`.")
    @Nullable
    String bootstrapServer;

    @Option(
            names = "--command-config",
            paramLabel = "FILE",
            description = "Kafka client properties, such as those for TLS or SASL.")
    @Nullable
    Path commandConfig;

    @Option(
            names = {"--dry-run", "--check"},
            description = "Check the file and print its events as JSON Lines. Needs no Kafka and sends nothing.")
    boolean dryRun;

    @Mixin
    FileOptions options;

    @Override
    public Integer call() {
        CommandLine command = spec.commandLine();
        try (CheckedFile events = CheckedFile.check(file, options, command.getErr())) {
            if (dryRun) {
                print(events, command.getOut());
                command.getErr().println("Checked " + summary(events) + ". Nothing was sent.");
            } else {
                send(events, command.getErr());
                command.getOut().println("Published " + summary(events) + ".");
            }
        }
        return CommandLine.ExitCode.OK;
    }

    private static void print(CheckedFile events, PrintWriter out) {
        events.forEach(event -> out.print(Terminal.safe(new String(event.value(), UTF_8)) + "\n"));
        out.flush();
    }

    private void send(CheckedFile events, PrintWriter err) {
        try (Publisher publisher = new Publisher(clientSettings())) {
            publisher
                    .createMissing(events.countByTopic().keySet())
                    .forEach(topic -> err.println("Created the topic " + topic + "."));
            Progress progress = new Progress(err, "sent %,d events");
            events.forEach(event -> progress.reached(publisher.send(event)));
            publisher.flush();
        }
    }

    private Properties clientSettings() {
        Properties settings = new Properties();
        if (commandConfig != null) {
            try (InputStream in = Files.newInputStream(commandConfig)) {
                settings.load(in);
            } catch (IOException e) {
                throw Failure.wrongInput("Cannot read --command-config " + commandConfig + ": " + e);
            }
        }
        if (bootstrapServer != null) {
            settings.setProperty(Publisher.SERVERS, bootstrapServer);
        }
        settings.computeIfAbsent(
                Publisher.SERVERS,
                unused -> RunningUp.find()
                        .orElseThrow(() -> Failure.wrongInput("No `once up` is running, so nothing was sent."
                                + " Start one, or name a cluster with --bootstrap-server HOST:PORT."))
                        .bootstrapServers());
        return settings;
    }

    private static String summary(CheckedFile events) {
        String topics = events.countByTopic().entrySet().stream()
                .map(topic -> String.format(Locale.ROOT, "%s %,d", topic.getKey(), topic.getValue()))
                .collect(Collectors.joining(", ", " (", ")"));
        long count = events.count();
        return String.format(Locale.ROOT, count == 1 ? "%,d event%s" : "%,d events%s", count, count == 0 ? "" : topics);
    }
}
