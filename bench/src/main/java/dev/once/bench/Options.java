package dev.once.bench;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a benchmark run. */
public final class Options {

    @Option(names = "--seed", description = "Seed of the workloads (default: ${DEFAULT-VALUE}).")
    public long seed = 1;

    @Option(names = "--scale", description = "Multiplies each workload's size: 0.1 is a short run (default: 1).")
    public double scale = 1;

    @Option(names = "--rounds", description = "Measured runs of each contender (default: ${DEFAULT-VALUE}).")
    public int rounds = 3;

    @Option(
            names = "--warm-ups",
            description = "Unmeasured rounds first: 0 for a smoke run (default: ${DEFAULT-VALUE}).")
    public int warmUps = 1;

    @Option(names = "--contenders", split = ",", paramLabel = "NAME", description = "Runs only these.")
    public List<String> contenders = List.of();

    @Option(names = "--partitions", description = "Partitions of each topic (default: ${DEFAULT-VALUE}).")
    public int partitions = 8;

    @Option(names = "--products", description = "Products, which are the keys of likes (default: ${DEFAULT-VALUE}).")
    public int products = 50_000;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting for Once in place of its default.")
    public Map<String, String> settings = new HashMap<>();

    @Option(names = "--peer-threads", description = "Threads of every peer, in place of its own best count.")
    public @Nullable Integer peerThreads;

    @Option(names = "--peer-poll", description = "Records a poll for every peer, in place of its own best size.")
    public @Nullable Integer peerPoll;

    @Option(names = "--postgres", paramLabel = "KEY=VALUE", description = "A setting of the PostgreSQL server.")
    public Map<String, String> postgresSettings = new HashMap<>();

    @Option(names = "--statements", description = "Prints each run's costliest SQL, from pg_stat_statements.")
    public boolean statements;

    @Option(names = "--jfr", paramLabel = "DIR", description = "Writes a flight recording of each contender there.")
    public @Nullable Path recordings;

    @Option(names = "--json", paramLabel = "FILE", description = "Where the results go (default: ${DEFAULT-VALUE}).")
    public Path json = Project.root().resolve("bench/target/results.json");
}
