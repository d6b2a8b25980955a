package dev.once.internal.outbox;

import dev.once.internal.cause.DatabaseRestored;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcOperations;

/** What is queued in a restored database may have been sent since its backup was taken. */
final class Restores {
    private static final Logger LOG = LoggerFactory.getLogger(Restores.class);

    private final Routes routes;
    private final JdbcOperations jdbc;

    Restores(Routes routes, JdbcOperations jdbc) {
        this.routes = routes;
        this.jdbc = jdbc;
    }

    @EventListener(DatabaseRestored.class)
    void onRestore() {
        for (Route route : routes.all()) {
            if (!route.deduplicates()) {
                DestinationQueue queue = new DestinationQueue(jdbc, route.name());
                queue.lock();
                doubt(route, queue);
            }
        }
    }

    static void doubt(Route route, DestinationQueue queue) {
        long doubted = queue.doubtAll();
        if (doubted > 0) {
            LOG.warn(
                    "The database was restored, and {} does not deduplicate: {} queued messages are now unknown."
                            + " See them with: once deliveries --status unknown",
                    route.name(),
                    doubted);
        }
    }
}
