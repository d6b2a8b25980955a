package dev.once.cli.up;

import dev.once.cli.Cleanup;
import dev.once.stack.Database;
import dev.once.stack.LocalStack;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code once up}. */
@Command(
        name = "up",
        sortOptions = false,
        description = {
            "Runs Kafka, PostgreSQL, both services and the sandbox partners until Ctrl-C.",
            "Everything listens on loopback only, and the data is kept for the next time. While it runs, publish and the"
                    + " operator commands find it by themselves."
        },
        footer = {"", "ONCE_POSTGRES picks the PostgreSQL to run: machine, maven, or the folder of its programs."})
@SuppressWarnings("NullAway.Init")
public final class Up implements Callable<Integer> {

    private static final long WATCH_MILLIS = 500;

    @Spec
    CommandSpec spec;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Where data and logs are kept. Default: ${DEFAULT-VALUE}.")
    Path data = Path.of(".once");

    @Mixin
    UpPorts ports;

    @Override
    public Integer call() throws IOException, InterruptedException {
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        try (Cleanup cleanup = new Cleanup(err)) {
            LocalStack stack = cleanup.add(LocalStack.builder()
                    .dataFolder(data)
                    .kafkaPort(ports.kafka)
                    .postgresPort(ports.postgres)
                    .build());
            ports.requireFree();
            out.println(
                    "Starting Kafka and PostgreSQL in " + data.toAbsolutePath().normalize());
            stack.start();
            out.println("Starting the sandbox partners and both services");
            LocalShop shop = new LocalShop(stack, ports, cleanup);
            RunningUp running = shop.start();
            cleanup.add(running.announce());
            printAddresses(out, running, stack, shop);
            while (!cleanup.isInterrupted()) {
                shop.restartWhatEnded(err);
                Thread.sleep(WATCH_MILLIS);
            }
        }
        return ExitCode.OK;
    }

    private static void printAddresses(PrintWriter out, RunningUp up, LocalStack stack, LocalShop shop) {
        String row = "  %-22s %s%n";
        String signIn = "/once/sign-in?token=" + up.token();
        out.println();
        out.printf(row, "Producer", up.producerUrl() + "  (the storefront; products 1 to 6 come stocked)");
        out.printf(row, "Consumer", up.consumerUrl());
        out.printf(row, "Producer console", up.producerUrl() + signIn);
        out.printf(row, "Consumer console", up.consumerUrl() + signIn);
        out.printf(row, "Kafka", up.bootstrapServers());
        out.printf(row, "PostgreSQL", psqlUrl(stack.database("consumer")) + "  (and /producer)");
        shop.partnerUrls().forEach((name, url) -> out.printf(row, "Sandbox " + name, url));
        out.printf(row, "Logs", stack.folder("logs"));
        out.println();
        out.println("Once is up. Ctrl-C stops it.");
    }

    private static String psqlUrl(Database database) {
        return database.url()
                .replace("jdbc:postgresql://", "postgresql://" + database.username() + ":" + database.password() + "@");
    }
}
