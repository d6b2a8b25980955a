package dev.once.bench.soak;

import dev.once.bench.Sql;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code bench/run soak}. */
@Command(
        name = "soak",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        description = "Runs three consumers on mixed traffic through seeded faults. Exits 0 only if every fault fired,"
                + " the tables equal the model, and each record and message is accounted for.")
public final class Soak implements Callable<Integer> {
    // The ledger takes every claim and keeps none.
    private static final String FORGET_CLAIMS = """
            create function forget() returns trigger language plpgsql as 'begin return null; end';
            create trigger forget before insert on once.processed_event for each row execute function forget()
            """;

    @Option(names = "--seed", description = "Seed of the traffic and the faults (default: ${DEFAULT-VALUE}).")
    long seed = 1;

    @Option(names = "--minutes", description = "How long, and at least until each fault fired (default: 20).")
    double minutes = 20;

    @Option(names = "--rate", description = "Records a second (default: ${DEFAULT-VALUE}).")
    int rate = 4_400;

    @Option(names = "--fault-every", paramLabel = "SECONDS", description = "The pace of faults (default: 8).")
    double faultEvery = 8;

    @Option(names = "--without-claim", description = "Breaks this run's ledger, to show that the run then fails.")
    boolean withoutClaim;

    @Spec
    CommandSpec spec = CommandSpec.create();

    private final Map<Fault, Integer> fired = new EnumMap<>(Fault.class);

    @Override
    public Integer call() throws Exception {
        PrintWriter out = spec.commandLine().getOut();
        List<String> problems = new ArrayList<>();
        try (Rig rig = new Rig(seed);
                Traffic traffic = new Traffic(rig.stack, seed)) {
            try {
                run(rig, traffic, out);
                problems.addAll(new Audit(rig, traffic, out).problems());
            } catch (RuntimeException e) {
                e.printStackTrace(out);
                problems.add(e.toString());
            }
            for (Fault fault : Fault.values()) {
                out.printf("%6d x %s%n", fired.getOrDefault(fault, 0), fault.description);
                if (!fired.containsKey(fault)) {
                    problems.add("never fired: " + fault.description);
                }
            }
            out.printf(
                    "%6d faults in all%n",
                    fired.values().stream().mapToInt(n -> n).sum());
            problems.forEach(problem -> out.println("WRONG: " + problem));
            out.printf(
                    "The soak run with seed %d %s. Its logs are in %s%n",
                    seed, problems.isEmpty() ? "passed" : "FAILED", rig.keepLogs());
        }
        return problems.isEmpty() ? 0 : 1;
    }

    private void run(Rig rig, Traffic traffic, PrintWriter out) throws Exception {
        rig.start();
        if (withoutClaim) {
            Sql.on(rig.database).execute(FORGET_CLAIMS);
        }
        traffic.publishOpeningStock();
        rig.awaitCommitted(traffic.published());
        traffic.start(rate);

        Random random = new Random(seed);
        List<Fault> deck = new ArrayList<>(List.of(Fault.values()));
        long began = System.nanoTime();
        for (int turn = 0; turn < deck.size() || secondsSince(began) < minutes * 60; turn++) {
            if (turn % deck.size() == 0) {
                Collections.shuffle(deck, random);
            }
            rig.pause(Duration.ofMillis((long) ((turn * faultEvery - secondsSince(began)) * 1000)));
            // A fault that hits a system at rest shows nothing.
            long committed = rig.awaitCommitted(rig.committed() + 1);
            Fault fault = deck.get(turn % deck.size());
            out.printf(
                    "%4.0f s: %,d published, %,d committed; %s%n",
                    secondsSince(began), traffic.published(), committed, fault.description);
            if (fault.fire(rig, random, faultEvery)) {
                fired.merge(fault, 1, Integer::sum);
            }
        }
        traffic.stop();
        rig.awaitCommitted(traffic.published());
        rig.awaitDeliveries();
    }

    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}
