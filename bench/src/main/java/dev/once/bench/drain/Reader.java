package dev.once.bench.drain;

import dev.once.stack.Database;
import java.util.function.LongSupplier;

/** Once or a peer, as something that applies a topic to a database. */
@FunctionalInterface
public interface Reader {

    /** Starts reading from the topic's first record. */
    Running start(Database database, Feed feed) throws Exception;

    record Running(LongSupplier committed, Runnable stop) implements AutoCloseable {

        /** How many of the feed's records are committed. */
        public long done() {
            return committed.getAsLong();
        }

        @Override
        public void close() {
            stop.run();
        }
    }
}
