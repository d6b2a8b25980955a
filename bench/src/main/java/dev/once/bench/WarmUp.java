package dev.once.bench;

import java.lang.management.ManagementFactory;
import java.util.concurrent.Callable;

/** Repeats a run until the JIT compiler, which shares the processors, has little left to do. */
public final class WarmUp {
    private static final double QUIET_SHARE = 0.15;

    private WarmUp() {}

    /** Returns the figure of the last pass. */
    public static double of(int mostPasses, Callable<Double> pass) throws Exception {
        for (int passes = 1; ; passes++) {
            long began = System.nanoTime();
            long compiled = compileMillis();
            double figure = pass.call();
            if (passes == mostPasses || wasQuiet(compiled, (System.nanoTime() - began) / 1e9)) {
                return figure;
            }
        }
    }

    /** A contender whose warm-up is its own run, repeated. */
    public static Contender repeating(String name, int mostPasses, Callable<Double> run) {
        return new Contender(name, warmUp -> warmUp ? of(mostPasses, run) : run.call());
    }

    /** Whether the compiler has done little in these seconds, which began when its total was {@code compiledBefore}. */
    public static boolean wasQuiet(long compiledBefore, double seconds) {
        return (compileMillis() - compiledBefore) / 1e3 < QUIET_SHARE * seconds;
    }

    public static long compileMillis() {
        return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
    }
}
