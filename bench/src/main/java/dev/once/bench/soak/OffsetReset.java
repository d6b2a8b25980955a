package dev.once.bench.soak;

import dev.once.shop.model.Topics;
import dev.once.stack.JavaProcess;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Moves a group's offsets as Kafka's own tool does. That needs an empty group, so its members are frozen and evicted. */
final class OffsetReset {
    private static final List<String> GROUPS = List.of(Topics.STOCK, Topics.ORDERS, Topics.LIKES);
    private static final int ATTEMPTS = 100;

    private OffsetReset() {}

    /** Returns whether an offset moved. */
    static boolean by(Rig rig, Random random, long records) throws InterruptedException, ExecutionException {
        String group = GROUPS.get(random.nextInt(GROUPS.size()));
        rig.consumers.forEach(JavaProcess::freeze);
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", rig.stack.bootstrapServers()))) {
            for (int attempt = 1; ; attempt++) {
                try {
                    // Lets the log grow past what was read, and requests in flight end.
                    Thread.sleep(200);
                    evict(admin, group);
                    return move(admin, group, records);
                } catch (ExecutionException e) {
                    if (attempt == ATTEMPTS) {
                        throw e;
                    }
                }
            }
        } finally {
            rig.consumers.forEach(JavaProcess::thaw);
        }
    }

    private static void evict(Admin admin, String group) throws InterruptedException, ExecutionException {
        var described = admin.describeConsumerGroups(List.of(group)).all().get();
        if (described.values().stream().anyMatch(each -> !each.members().isEmpty())) {
            admin.removeMembersFromConsumerGroup(group, new RemoveMembersFromConsumerGroupOptions())
                    .all()
                    .get();
        }
    }

    private static boolean move(Admin admin, String group, long records)
            throws InterruptedException, ExecutionException {
        Map<TopicPartition, OffsetAndMetadata> before = admin.listConsumerGroupOffsets(group)
                .partitionsToOffsetAndMetadata()
                .get();
        Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
        for (int partition = 0; partition < Rig.PARTITIONS; partition++) {
            latest.put(new TopicPartition(group, partition), OffsetSpec.latest());
        }
        Map<TopicPartition, OffsetAndMetadata> after = new HashMap<>();
        boolean moved = false;
        for (var end : admin.listOffsets(latest).all().get().entrySet()) {
            OffsetAndMetadata committed = before.get(end.getKey());
            long from = committed == null ? 0 : committed.offset();
            long to = Math.max(0, Math.min(end.getValue().offset(), from + records));
            after.put(end.getKey(), new OffsetAndMetadata(to));
            moved |= to != from;
        }
        admin.alterConsumerGroupOffsets(group, after).all().get();
        return moved;
    }
}
