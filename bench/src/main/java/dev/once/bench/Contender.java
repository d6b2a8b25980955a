package dev.once.bench;

/** One way to do a workload. Its name is in lower case, such as {@code once} or {@code hand-tuned}. */
public record Contender(String name, Trial trial) {

    @FunctionalInterface
    public interface Trial {

        /**
         * Does the work on fresh tables, checks the result, and returns the figure. A wrong result throws. A warm-up
         * may be shorter and unchecked, since its figure is dropped.
         */
        double run(boolean warmUp) throws Exception;
    }
}
