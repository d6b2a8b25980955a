package dev.once.bench.drain;

import dev.once.stack.Database;

/** Once or a peer, as something that applies a topic to a database. */
@FunctionalInterface
public interface Reader {

    /** Starts reading from the topic's first record. */
    Running start(Database database, Feed feed) throws Exception;

    interface Running extends AutoCloseable {

        /** How many of the feed's records are committed. */
        long done();

        @Override
        void close();
    }
}
