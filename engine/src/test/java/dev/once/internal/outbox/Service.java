package dev.once.internal.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.once.Outbox;
import dev.once.internal.database.DatabaseAutoConfiguration;
import dev.once.internal.inbox.InboxAutoConfiguration;
import dev.once.stack.Database;
import dev.once.stack.Stack;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A service with an outbox, on a real database. */
final class Service implements AutoCloseable {

    @ImportAutoConfiguration({
        DataSourceAutoConfiguration.class,
        DataSourceTransactionManagerAutoConfiguration.class,
        KafkaAutoConfiguration.class,
        DatabaseAutoConfiguration.class,
        InboxAutoConfiguration.class,
        OutboxAutoConfiguration.class
    })
    static class Application {}

    final ConfigurableApplicationContext context;
    final Outbox outbox;
    final Deliveries deliveries;
    final JdbcTemplate jdbc;
    final TransactionTemplate transaction;

    private Service(ConfigurableApplicationContext context) {
        this.context = context;
        outbox = context.getBean(Outbox.class);
        deliveries = context.getBean(Deliveries.class);
        jdbc = context.getBean(dev.once.internal.database.Database.class).jdbc();
        transaction = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
    }

    /** Runs a relay in a process of its own, so that it can be killed. */
    public static void main(String[] arguments) throws InterruptedException {
        new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .run(arguments);
        Thread.currentThread().join();
    }

    static Builder builder() {
        return on(Stack.shared().freshDatabase());
    }

    static Builder on(Database database) {
        return new Builder()
                .set("spring.application.name", "shop")
                .set("spring.datasource.url", database.url())
                .set("spring.datasource.username", database.username())
                .set("spring.datasource.password", database.password())
                .set("spring.datasource.hikari.minimum-idle", "1");
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(Long.getLong("patience", 60)))
                .pollInterval(Duration.ofMillis(20))
                .ignoreExceptions()
                .untilAsserted(assertion);
    }

    UUID send(String destination, String key, Object data) {
        return transaction.execute(tx -> outbox.send(destination, "thing.done", key, data));
    }

    /** Sends the numbers below {@code count} in one transaction, each under the key of its remainder. */
    void sendNumbers(String destination, int count, int keys) {
        transaction.executeWithoutResult(tx -> {
            for (int n = 0; n < count; n++) {
                outbox.send(destination, "thing.done", "k" + n % keys, n);
            }
        });
    }

    static DeliveryFilter only(UUID... ids) {
        return new DeliveryFilter(null, Set.of(), null, null, null, null, null, List.of(ids));
    }

    Delivery delivery(UUID id) {
        return deliveries.find(id).orElseThrow();
    }

    Delivery await(UUID id, DeliveryStatus status) {
        eventually(() -> assertThat(delivery(id).status()).isEqualTo(status));
        return delivery(id);
    }

    DestinationStatus status(String destination) {
        return deliveries.status().stream()
                .filter(status -> status.name().equals(destination))
                .findFirst()
                .orElseThrow();
    }

    void awaitEmpty(String destination) {
        eventually(() -> assertThat(status(destination).undelivered())
                .as("%s", status(destination))
                .isZero());
    }

    @Override
    public void close() {
        context.close();
    }

    static final class Builder {
        private final Map<String, Object> settings = new HashMap<>();
        private final List<Consumer<GenericApplicationContext>> beans = new ArrayList<>();

        Builder set(String name, Object value) {
            settings.put(name, value);
            return this;
        }

        Builder set(Map<String, String> more) {
            settings.putAll(more);
            return this;
        }

        Builder topic(String destination, String topic) {
            return set("spring.kafka.bootstrap-servers", Stack.shared().bootstrapServers())
                    .set("once.destinations." + destination + ".topic", topic);
        }

        <T> Builder bean(Class<T> type, T bean) {
            return beans(context -> context.registerBean("bean" + System.identityHashCode(bean), type, () -> bean));
        }

        Builder beans(Consumer<GenericApplicationContext> registration) {
            beans.add(registration);
            return this;
        }

        String[] arguments() {
            return settings.entrySet().stream()
                    .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                    .toArray(String[]::new);
        }

        Service start() {
            return new Service(new SpringApplicationBuilder(Application.class)
                    .web(WebApplicationType.NONE)
                    .bannerMode(Banner.Mode.OFF)
                    .initializers(context -> beans.forEach(each -> each.accept((GenericApplicationContext) context)))
                    .run(arguments()));
        }
    }
}
