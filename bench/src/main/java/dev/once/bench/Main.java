package dev.once.bench;

import dev.once.bench.soak.Soak;
import dev.once.stack.LocalStack;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code bench/run}. */
@Command(
        name = "bench/run",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        subcommands = Soak.class,
        description = "Measures Once against its peers on a real broker and a durable PostgreSQL."
                + " Exits 1 if a run's result was wrong; a missed target is only reported.")
public final class Main implements Callable<Integer> {

    @Parameters(
            paramLabel = "WORKLOAD",
            completionCandidates = Names.class,
            description = "Any of: ${COMPLETION-CANDIDATES}. Default: all.")
    List<String> names = List.of();

    @Mixin
    Options options = new Options();

    @Spec
    CommandSpec spec = CommandSpec.create();

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Workloads.all().stream().map(Workload::name).iterator();
        }
    }

    public static void main(String[] args) {
        // Each application that a contender starts would otherwise set up logging anew.
        System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
        System.exit(new CommandLine(new Main()).execute(args));
    }

    @Override
    public Integer call() throws Exception {
        if (options.rounds < 1 || !(options.scale > 0)) {
            throw new ParameterException(spec.commandLine(), "--rounds and --scale must be positive");
        }
        List<Workload> workloads = names.isEmpty()
                ? Workloads.all()
                : names.stream().map(this::named).toList();
        Profile.prepare(options);
        Report report = new Report(options);
        for (int next = 0; next < workloads.size(); ) {
            Map<String, String> settings = workloads.get(next).postgresSettings();
            try (LocalStack stack = stack(settings)) {
                Bench bench = new Bench(options, stack, report);
                do {
                    run(workloads.get(next++), bench, report);
                } while (next < workloads.size()
                        && workloads.get(next).postgresSettings().equals(settings));
            }
        }
        System.out.print(report.table());
        System.out.println("Written to " + options.json);
        return report.hasFailures() ? 1 : 0;
    }

    @SuppressWarnings("CatchAndPrintStackTrace") // The other workloads still run.
    private void run(Workload workload, Bench bench, Report report) throws Exception {
        try {
            workload.run(bench);
        } catch (Exception | AssertionError e) {
            e.printStackTrace();
            report.failed(workload.name(), e);
        }
        report.write(options.json);
    }

    private Workload named(String name) {
        return Workloads.all().stream()
                .filter(workload -> workload.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new ParameterException(spec.commandLine(), "There is no workload '" + name + "'"));
    }

    private LocalStack stack(Map<String, String> ofWorkload) {
        Map<String, String> settings = new HashMap<>(ofWorkload);
        if (options.statements) {
            settings.put("shared_preload_libraries", "pg_stat_statements");
        }
        settings.putAll(options.postgresSettings);
        LocalStack.Builder builder = LocalStack.builder();
        settings.forEach(builder::postgresSetting);
        return builder.build();
    }
}
