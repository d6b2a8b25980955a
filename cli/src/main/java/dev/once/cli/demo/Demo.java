package dev.once.cli.demo;

import dev.once.cli.Cleanup;
import dev.once.cli.Failure;
import dev.once.cli.publish.CheckedFile;
import dev.once.cli.publish.FileOptions;
import dev.once.cli.publish.Outgoing;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code once demo}. */
@Command(
        name = "demo",
        sortOptions = false,
        description = {
            "Shows duplicated events having one effect each, through a kill and a replay.",
            "On a throwaway Kafka and PostgreSQL it publishes events with duplicates (or FILE, twice), kills the consumer"
                    + " mid-run, restarts it, replays the topics, and checks every row of the database against an"
                    + " independent model. It exits with 0 only if they agree."
        })
@SuppressWarnings("NullAway.Init")
public final class Demo implements Callable<Integer> {

    private static final int LIKES_AN_ORDER_EVENT = 4;

    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "FILE", arity = "0..1", description = "Your own events, in any form that publish reads.")
    @Nullable
    Path file;

    @Option(
            names = "--records",
            paramLabel = "N",
            description = "How many records to generate. Default: ${DEFAULT-VALUE}.")
    int records = 50_000;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "The seed of the generated records. Default: ${DEFAULT-VALUE}.")
    long seed = 1;

    @Mixin
    FileOptions options;

    @Override
    public Integer call() throws SQLException {
        if (file == null) {
            if (records < 1) {
                throw Failure.wrongInput("--records must be at least 1.");
            }
            return run(this::generate);
        }
        try (CheckedFile events =
                CheckedFile.check(file, options, spec.commandLine().getErr())) {
            if (events.count() == 0) {
                throw Failure.wrongInput(file + " holds no events.");
            }
            return run(action -> {
                events.forEach(action);
                events.forEach(action);
            });
        }
    }

    private int run(Traffic.Source source) throws SQLException {
        PrintWriter out = spec.commandLine().getOut();
        try (Cleanup cleanup = new Cleanup(spec.commandLine().getErr())) {
            Summary summary = new DemoRun(source, cleanup, out).run();
            summary.print(out);
            return summary.differences().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }

    /** Stock that runs out for the most popular products, then orders among likes. */
    private void generate(Consumer<Outgoing> action) {
        SampleEvents sized = SampleEvents.seeded(seed).withSize(200, 5_000);
        SampleEvents shop = sized.withDuplicates(0.2);
        Consumer<SampleEvent> publish = event ->
                action.accept(new Outgoing(event.type().topic(), event.data().key(), event.json(), false));
        List<SampleEvent> stock = shop.stock(1 + records / 16).limit(records).toList();
        stock.forEach(publish);
        Iterator<SampleEvent> orders = shop.orders(records).iterator();
        Iterator<SampleEvent> likes = shop.likes(records).iterator();
        for (int made = stock.size(); made < records; made++) {
            publish.accept(made % (LIKES_AN_ORDER_EVENT + 1) == 0 ? orders.next() : likes.next());
        }
    }
}
