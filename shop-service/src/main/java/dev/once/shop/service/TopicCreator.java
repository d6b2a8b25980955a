package dev.once.shop.service;

import dev.once.internal.outbox.TopicCheck;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;

/**
 * Creates the service's missing topics, in the background and for as long as it takes. {@code KafkaAdmin} would block
 * start-up, give up on a broker that is down, and add partitions to a topic that exists.
 */
final class TopicCreator implements TopicCheck, AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(TopicCreator.class);
    private static final int PARTITIONS = 8;

    // A record of 8 MiB, with room for its key and headers.
    private static final Map<String, String> CONFIG = Map.of(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, "10485760");
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

    private final Map<String, Object> client;
    private final List<String> topics;
    private final CountDownLatch brokerAsked = new CountDownLatch(1);
    private final Thread thread = new Thread(this::createUntilDone, "shop-topics");

    private TopicCreator(Map<String, Object> client, List<String> topics) {
        this.client = new HashMap<>(client);
        this.client.putIfAbsent(AdminClientConfig.CLIENT_ID_CONFIG, "shop-topics");
        this.topics = topics;
    }

    static TopicCreator start(Map<String, Object> client, List<String> topics) {
        TopicCreator creator = new TopicCreator(client, topics);
        if (!topics.isEmpty()) {
            creator.thread.setDaemon(true);
            creator.thread.start();
        }
        return creator;
    }

    private void createUntilDone() {
        try {
            for (long pause = 100; !tryToCreate(); pause = Math.min(pause * 2, LONGEST_PAUSE.toMillis())) {
                Thread.sleep(pause);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean tryToCreate() throws InterruptedException {
        try {
            Admin admin = Admin.create(client);
            try {
                createMissing(admin);
            } finally {
                admin.close(Duration.ZERO);
            }
            return true;
        } catch (ExecutionException | KafkaException e) {
            // Another instance was first. The next try sees what is still missing.
            if (!(e.getCause() instanceof TopicExistsException) && !thread.isInterrupted()) {
                log.warn(
                        "Cannot create the topics {} yet, and will try again: {}",
                        topics,
                        NestedExceptionUtils.getMostSpecificCause(e).toString());
            }
            return false;
        }
    }

    private void createMissing(Admin admin) throws ExecutionException, InterruptedException {
        Set<String> existing = admin.listTopics().names().get();
        List<NewTopic> missing = topics.stream()
                .filter(topic -> !existing.contains(topic))
                .map(topic -> new NewTopic(topic, Optional.of(PARTITIONS), Optional.empty()).configs(CONFIG))
                .toList();
        try {
            admin.createTopics(missing).all().get();
        } finally {
            // Also after a refusal: a topic that an operator has to make must not hold up those that are there.
            brokerAsked.countDown();
        }
        missing.forEach(topic -> log.info("Created the topic {} with {} partitions", topic.name(), PARTITIONS));
    }

    @Override
    public void requireReady(String topic) {
        try {
            if (topics.contains(topic) && !brokerAsked.await(2, TimeUnit.SECONDS)) {
                throw new TimeoutException("The broker has not been reached to create the topic " + topic);
            }
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
