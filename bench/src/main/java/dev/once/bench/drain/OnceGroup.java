package dev.once.bench.drain;

import dev.once.bench.Sql;
import dev.once.internal.inbox.Consumers;
import dev.once.stack.Database;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.springframework.context.ConfigurableApplicationContext;

/** Instances of Once in one group. They start paused, so that no rebalance falls into the measured time. */
public record OnceGroup(OnceReader once, int size) implements Reader {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @Override
    public Running start(Database database, Feed feed) throws Exception {
        Sql.on(database).update("insert into once.consumer (name, paused) values (?, true)", OnceReader.CONSUMER);
        OnceReader member = once.with(Map.of(OnceReader.GROUP, UUID.randomUUID().toString()));
        List<ConfigurableApplicationContext> instances = new ArrayList<>();
        Runnable stop = () -> instances.forEach(ConfigurableApplicationContext::close);
        try {
            while (instances.size() < size) {
                instances.add(member.launch(database, feed));
            }
            awaitSettled(Objects.requireNonNull(member.settings().get(OnceReader.GROUP)));
            FirstPoll.restart();
            // Each is told, since by itself it would take up to a second to notice.
            instances.forEach(instance ->
                    instance.getBean(Consumers.class).named(OnceReader.CONSUMER).setPaused(false));
        } catch (Exception e) {
            stop.run();
            throw e;
        }
        return OnceReader.watch(database, feed, stop);
    }

    private void awaitSettled(String group) throws ExecutionException, InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try (Admin admin = Feed.admin(once.broker())) {
            while (!isSettled(admin, group)) {
                if (System.nanoTime() > deadline) {
                    throw new IllegalStateException("The group did not settle with " + size + " members");
                }
                Thread.sleep(50);
            }
        }
    }

    private boolean isSettled(Admin admin, String group) throws ExecutionException, InterruptedException {
        try {
            ConsumerGroupDescription found = Objects.requireNonNull(
                    admin.describeConsumerGroups(List.of(group)).all().get().get(group));
            return found.groupState() == GroupState.STABLE && found.members().size() == size;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof GroupIdNotFoundException) {
                return false;
            }
            throw e;
        }
    }
}
