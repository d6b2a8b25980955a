package dev.once.internal.inbox;

import dev.once.internal.database.Database;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import org.springframework.context.ApplicationEventPublisher;
import tools.jackson.databind.json.JsonMapper;

/** What every consumer takes from the application. {@code heapShare} is the heap divided among the consumers. */
record Surroundings(
        Database database,
        Map<String, Object> kafkaConfig,
        JsonMapper mapper,
        MeterRegistry meters,
        ApplicationEventPublisher events,
        long heapShare) {

    // The Kafka settings hold secrets.
    @Override
    public String toString() {
        return "Surroundings";
    }
}
