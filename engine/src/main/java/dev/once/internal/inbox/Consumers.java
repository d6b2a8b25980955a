package dev.once.internal.inbox;

import dev.once.internal.cause.RestoreCheck;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.springframework.context.SmartLifecycle;
import org.springframework.util.Assert;

/** The application's consumers. They start after its other beans, and stop before them. */
public final class Consumers implements SmartLifecycle, RestoreCheck {
    private final List<RunningConsumer> all;
    private volatile boolean running;

    Consumers(List<RunningConsumer> all) {
        this.all = List.copyOf(all);
        Set<String> groups = new HashSet<>();
        for (RunningConsumer consumer : all) {
            Assert.state(
                    groups.add(consumer.group()),
                    () ->
                            "once.consumers.%s.group is another consumer's too, so each would get only some of the records"
                                    .formatted(consumer.definition().name()));
        }
    }

    public List<RunningConsumer> all() {
        return all;
    }

    public RunningConsumer named(String name) {
        return all.stream()
                .filter(consumer -> consumer.definition().name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no consumer named '%s'. This service has: %s"
                        .formatted(
                                name,
                                all.stream()
                                        .map(consumer -> consumer.definition().name())
                                        .toList())));
    }

    @Override
    public boolean isDone() {
        return all.stream().allMatch(RunningConsumer::hasCheckedForRestore);
    }

    @Override
    public void start() {
        all.forEach(RunningConsumer::start);
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        all.stream()
                .map(consumer ->
                        CompletableFuture.runAsync(consumer::stop, task -> new Thread(task, "once-stop").start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
