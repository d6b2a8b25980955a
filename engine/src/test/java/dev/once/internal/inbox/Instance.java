package dev.once.internal.inbox;

import dev.once.internal.batch.Tally;
import dev.once.internal.parking.Selection;
import dev.once.internal.position.Trouble;
import dev.once.internal.repair.Progress;
import dev.once.internal.repair.Repairs;
import dev.once.internal.repair.Replayer;
import java.util.List;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.ConfigurableApplicationContext;

/** One running application with one consumer. */
record Instance(ConfigurableApplicationContext context) implements AutoCloseable {

    RunningConsumer consumer() {
        return context.getBean(Consumers.class).all().get(0);
    }

    Repairs repairs() {
        return consumer().repairs();
    }

    Tally tally() {
        return consumer().tally();
    }

    long lag() {
        return consumer().lag().stream().mapToLong(PartitionLag::lag).sum();
    }

    Tally redriveAll() {
        return repairs().redriver().redrive(Selection.ALL, true, Progress.NONE);
    }

    Tally replayAll() {
        return repairs().replayer().replay(Replayer.Range.ALL, true, Progress.NONE);
    }

    boolean isHealthy() {
        return context.getBean(ConsumersHealth.class).health().getStatus().equals(Status.UP);
    }

    Instance awaitHealthy() {
        Scene.patiently().until(() -> consumer().troubles(), List::isEmpty);
        return this;
    }

    Trouble awaitTrouble(Trouble.Kind kind) {
        return Scene.patiently()
                .until(() -> consumer().troubles(), all -> all.stream().anyMatch(trouble -> trouble.kind() == kind))
                .stream()
                .filter(trouble -> trouble.kind() == kind)
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void close() {
        context.close();
    }
}
