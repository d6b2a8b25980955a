package dev.once.bench;

import java.util.Map;

/** One or more rows of the benchmark. List it in {@link Workloads}. */
public interface Workload {

    /** What {@code bench/run} calls it. */
    String name();

    /** Prepares the input, hands its contenders to {@link Bench#compare}, and states its targets. */
    void run(Bench bench) throws Exception;

    /** Beyond PostgreSQL's defaults. Workloads with the same settings share a stack. */
    default Map<String, String> postgresSettings() {
        return Map.of();
    }
}
