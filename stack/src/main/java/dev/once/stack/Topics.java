package dev.once.stack;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Creates the topics of any broker. */
final class Topics {

    private static final int ATTEMPTS = 1_000;

    private Topics() {}

    private static Admin admin(String bootstrapServers) {
        return Admin.create(Map.of(
                AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers,
                AdminClientConfig.RETRY_BACKOFF_MS_CONFIG, 20,
                AdminClientConfig.RETRY_BACKOFF_MAX_MS_CONFIG, 100));
    }

    static boolean brokerAnswers(String bootstrapServers) {
        try (Admin admin = admin(bootstrapServers)) {
            return !join(admin.describeCluster().nodes()).isEmpty();
        } catch (CompletionException notYet) {
            return false;
        }
    }

    static void createIfMissing(String bootstrapServers, String name, int partitions) {
        try (Admin admin = admin(bootstrapServers)) {
            join(admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                    .all());
            awaitLeaders(admin, name, partitions);
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw new StackException("Cannot create the topic " + name, e);
            }
        }
    }

    /** The controller answers before the broker has opened the partitions, and only an open one gives its offset. */
    private static void awaitLeaders(Admin admin, String name, int partitions) {
        Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
        for (int partition = 0; partition < partitions; partition++) {
            ends.put(new TopicPartition(name, partition), OffsetSpec.latest());
        }
        for (int attempt = 1; ; attempt++) {
            try {
                join(admin.listOffsets(ends).all());
                return;
            } catch (CompletionException e) {
                if (attempt == ATTEMPTS || !(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
            }
        }
    }

    private static <T> T join(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
