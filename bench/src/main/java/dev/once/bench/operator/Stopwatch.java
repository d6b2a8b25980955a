package dev.once.bench.operator;

import dev.once.bench.Contender;
import java.util.concurrent.Callable;

/** Contenders whose figure is the milliseconds that one piece of work takes. */
final class Stopwatch {

    /** Judges what the work returned, off the clock. */
    interface Check<T> {
        void of(T result) throws Exception;
    }

    private Stopwatch() {}

    static Contender timed(String name, Callable<?> work) {
        return new Contender(name, warmUp -> millis(work, result -> {}));
    }

    static <T> double millis(Callable<T> work, Check<T> check) throws Exception {
        long began = System.nanoTime();
        T result = work.call();
        double millis = (System.nanoTime() - began) / 1e6;
        check.of(result);
        return millis;
    }

    static void require(boolean right, Object result) {
        if (!right) {
            throw new IllegalStateException("Wrong result: " + result);
        }
    }
}
