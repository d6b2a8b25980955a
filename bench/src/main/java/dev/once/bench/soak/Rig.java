package dev.once.bench.soak;

import dev.once.bench.Project;
import dev.once.bench.Sql;
import dev.once.shop.model.Topics;
import dev.once.stack.Database;
import dev.once.stack.FaultProxy;
import dev.once.stack.JavaProcess;
import dev.once.stack.LocalStack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import org.springframework.util.FileSystemUtils;

/** The system under the soak run: servers, partners, and three consumers that reach PostgreSQL through a proxy. */
final class Rig implements AutoCloseable {
    static final Duration SESSION_TIMEOUT = Duration.ofSeconds(6);
    static final int PARTITIONS = 8;

    private static final int INSTANCES = 3;
    private static final int OUT_OF_MEMORY = 3;
    private static final Duration STALLED = Duration.ofMinutes(4);

    // A held message counts as under way unless it is behind one that waits for an operator.
    private static final String UNDER_WAY = """
            select count(*) from once.outbox where status in ('pending', 'ready', 'sending', 'retrying')
                or status = 'held' and (destination, key) not in
                    (select destination, key from once.outbox where status in ('unknown', 'failed'))
            """;

    final LocalStack stack = LocalStack.builder().build().start();
    final Database database = stack.database("shop");
    final FaultProxy proxy = FaultProxy.to(database);
    final Recipient erp;
    final Recipient settlement;
    final List<JavaProcess> consumers = new ArrayList<>();
    private final long seed;

    Rig(long seed) {
        this.seed = seed;
        erp = new Recipient("erp", true, seed);
        settlement = new Recipient("settlement", false, seed);
    }

    void start() throws InterruptedException {
        Topics.ALL.forEach(topic -> stack.createTopic(topic, PARTITIONS));
        for (int i = 0; i < INSTANCES; i++) {
            consumers.add(launch(i));
        }
        await("the schema", () -> Sql.number(database, "select count(to_regclass('once.outbox'))"), n -> n == 1);
    }

    void relaunch(int instance) {
        consumers.set(instance, launch(instance));
    }

    long committed() {
        return Sql.number(database, "select sum(next_offset) from once.checkpoint");
    }

    long awaitCommitted(long records) throws InterruptedException {
        return await(records + " committed records", this::committed, done -> done >= records);
    }

    void awaitDeliveries() throws InterruptedException {
        erp.behave();
        settlement.behave();
        await("no message under way", () -> Sql.number(database, UNDER_WAY), left -> left == 0);
    }

    /** Fails only when the figure has stopped moving, so a slow machine is no failure. */
    long await(String what, LongSupplier figure, LongPredicate reached) throws InterruptedException {
        long last = figure.getAsLong();
        for (long movedAt = System.nanoTime(); !reached.test(last); ) {
            pause(Duration.ofMillis(200));
            long now = figure.getAsLong();
            if (now != last) {
                last = now;
                movedAt = System.nanoTime();
            } else if (System.nanoTime() - movedAt > STALLED.toNanos()) {
                throw new IllegalStateException("Stuck at " + last + " while waiting for " + what);
            }
        }
        return last;
    }

    /** Meanwhile restarts, as a supervisor would, a consumer that could not start because a fault was under way. */
    void pause(Duration time) throws InterruptedException {
        for (int i = 0; i < consumers.size(); i++) {
            JavaProcess consumer = consumers.get(i);
            if (!consumer.isAlive()) {
                if (consumer.onExit().join() == OUT_OF_MEMORY) {
                    throw consumer.failure("ran out of memory");
                }
                relaunch(i);
            }
        }
        Thread.sleep(Math.max(0, time.toMillis()));
    }

    Path keepLogs() throws IOException {
        Path kept = Project.root().resolve("bench/target/soak-" + seed);
        FileSystemUtils.deleteRecursively(kept);
        FileSystemUtils.copyRecursively(stack.folder("logs"), Files.createDirectories(kept));
        return kept;
    }

    private JavaProcess launch(int instance) {
        JavaProcess.Builder consumer = JavaProcess.jar(Project.jar("consumer"))
                .quickStart()
                .jvmOptions("-Xmx256m", "-XX:+ExitOnOutOfMemoryError")
                .service(stack.bootstrapServers(), proxy.database(), 0)
                // Short, so that a freeze outlasts it and a killed instance's partitions move soon.
                .arguments(
                        "--spring.kafka.consumer.properties.session.timeout.ms=" + SESSION_TIMEOUT.toMillis(),
                        "--spring.kafka.consumer.properties.heartbeat.interval.ms=500");
        for (Recipient recipient : List.of(erp, settlement)) {
            recipient.settings().forEach((name, value) -> consumer.arguments("--" + name + "=" + value));
        }
        return consumer.start(stack.folder("logs").resolve("consumer-" + instance + ".log"));
    }

    @Override
    public void close() {
        consumers.forEach(JavaProcess::close);
        erp.close();
        settlement.close();
        proxy.close();
        stack.close();
    }
}
