package dev.once.internal.inbox;

import dev.once.internal.position.Trouble;
import java.util.List;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Down while any consumer is not consuming. It asks neither Kafka nor the database, so it answers when they do not. */
final class ConsumersHealth implements HealthIndicator {
    private final Consumers consumers;

    ConsumersHealth(Consumers consumers) {
        this.consumers = consumers;
    }

    @Override
    public Health health() {
        Health.Builder health = Health.up();
        for (RunningConsumer consumer : consumers.all()) {
            List<String> troubles =
                    consumer.troubles().stream().map(Trouble::message).toList();
            health.withDetail(consumer.definition().name(), troubles.isEmpty() ? "consuming" : troubles);
            if (!troubles.isEmpty()) {
                health.down();
            }
        }
        return health.build();
    }
}
