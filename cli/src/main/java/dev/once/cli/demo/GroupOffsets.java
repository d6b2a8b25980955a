package dev.once.cli.demo;

import dev.once.cli.Failure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Does what {@code kafka-consumer-groups --reset-offsets --to-earliest} does. */
final class GroupOffsets {

    private GroupOffsets() {}

    /** Each group is named after its topic, and its members have stopped. */
    static void resetToStart(String bootstrapServers, List<String> groups) {
        try (Admin admin = Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers))) {
            for (String group : groups) {
                reset(admin, group);
            }
        } catch (ExecutionException e) {
            throw Failure.of("Cannot reset the groups' offsets: " + e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failure.of("Interrupted while resetting the groups' offsets.");
        }
    }

    private static void reset(Admin admin, String name) throws ExecutionException, InterruptedException {
        // Static members stay in their group when they stop, and only an empty group can be reset.
        var groups = admin.describeConsumerGroups(List.of(name)).all().get();
        if (groups.values().stream().anyMatch(group -> !group.members().isEmpty())) {
            admin.removeMembersFromConsumerGroup(name, new RemoveMembersFromConsumerGroupOptions())
                    .all()
                    .get();
        }
        Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
        admin.describeTopics(List.of(name)).allTopicNames().get().values().stream()
                .flatMap(topic -> topic.partitions().stream())
                .forEach(partition ->
                        starts.put(new TopicPartition(name, partition.partition()), new OffsetAndMetadata(0)));
        admin.alterConsumerGroupOffsets(name, starts).all().get();
    }
}
