package dev.once.internal.outbox;

import dev.once.internal.database.Database;
import dev.once.internal.database.Failures;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes delivered and discarded rows past their retention, in small steps, until it is interrupted. */
final class DeliveryPruner implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(DeliveryPruner.class);
    private static final int STEP = 2000;
    private static final Duration INTERVAL = Duration.ofSeconds(5);

    private static final String PRUNE = """
            delete from once.outbox where id = any(array(
                select id from once.outbox
                where destination = ? and status = ?::once.delivery_status and status_at < now() - ? * interval '1 s'
                order by status_at limit ? for update skip locked))
            """;

    private final Routes routes;
    private final Database database;

    DeliveryPruner(Routes routes, Database database) {
        this.routes = routes;
        this.database = database;
    }

    @Override
    public void run() {
        try {
            while (true) {
                Thread.sleep(step() ? 20 : INTERVAL.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether there is more to delete. */
    boolean step() {
        try {
            return database.call(() -> {
                DestinationQueue.pinPlans(database.jdbc());
                boolean more = false;
                for (Route route : routes.all()) {
                    Duration kept = route.retention();
                    more |= prune(route, DeliveryStatus.DELIVERED, kept);
                    // An operator's discard stays on view even where deliveries do not.
                    more |= prune(route, DeliveryStatus.DISCARDED, kept.isZero() ? Route.DEFAULT_RETENTION : kept);
                }
                return more;
            });
        } catch (RuntimeException e) {
            LOG.warn("Pruning the outbox will be tried again: {}", Failures.name(e));
            return false;
        }
    }

    private boolean prune(Route route, DeliveryStatus status, Duration retention) {
        return database.jdbc().update(PRUNE, route.name(), status.label(), retention.toSeconds(), STEP) == STEP;
    }
}
