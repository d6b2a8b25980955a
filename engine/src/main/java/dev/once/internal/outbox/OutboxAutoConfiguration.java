package dev.once.internal.outbox;

import dev.once.Destination;
import dev.once.Outbox;
import dev.once.internal.cause.RestoreCheck;
import dev.once.internal.database.Database;
import dev.once.internal.database.DatabaseAutoConfiguration;
import dev.once.internal.database.Schema;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.kafka.autoconfigure.KafkaConfigBuilder;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionManager;
import tools.jackson.databind.json.JsonMapper;

/** Sets up the outbox. With no destination it starts no thread and watches no transaction. */
@AutoConfiguration(after = DatabaseAutoConfiguration.class)
@EnableConfigurationProperties(OutboxProperties.class)
public class OutboxAutoConfiguration {

    @Bean
    Routes onceRoutes(OutboxProperties properties, Environment environment) {
        DestinationSettings.refuseMisspelt(Binder.get(environment));
        return new Routes(properties, environment.getProperty("spring.application.name", ""));
    }

    @Bean
    Wakeups onceWakeups() {
        return new Wakeups();
    }

    @Bean
    Outbox onceOutbox(
            Schema schema,
            Routes routes,
            Wakeups wakeups,
            DataSource dataSource,
            ObjectProvider<TransactionManager> managers,
            ObjectProvider<JsonMapper> json) {
        var writer = new MessageWriter(new JdbcTemplate(dataSource), routes.source());
        var transactions = new Transactions(dataSource, writer, wakeups);
        if (!routes.all().isEmpty()) {
            // Found by the wider type, which is how most @Bean methods declare them.
            for (TransactionManager manager : managers) {
                if (manager instanceof ConfigurableTransactionManager configurable) {
                    configurable.addListener(transactions);
                }
            }
        }
        return new TransactionalOutbox(routes, transactions, json.getIfUnique(JsonMapper::shared));
    }

    @Bean
    Lanes onceLanes(
            Routes routes,
            ObjectProvider<Destination> hooks,
            ObjectProvider<ProducerFactory<?, ?>> factories,
            ObjectProvider<KafkaProperties> kafka,
            ObjectProvider<TopicCheck> checks,
            ObjectProvider<JsonMapper> json) {
        // Boot's factory has the connection details and SSL bundles worked in.
        ProducerFactory<?, ?> factory = factories.getIfUnique();
        Producers producers = new Producers(
                factory == null
                        ? KafkaConfigBuilder.of(kafka.getIfUnique(KafkaProperties::new))
                                .producer()::build
                        : factory::getConfigurationProperties,
                checks.stream().toList());
        return new Lanes(routes, hooks.stream().toList(), producers, json.getIfUnique(JsonMapper::shared));
    }

    @Bean
    Relay onceRelay(
            Routes routes,
            Lanes lanes,
            Database database,
            Wakeups wakeups,
            ObjectProvider<RestoreCheck> restoreChecks,
            ObjectProvider<MeterRegistry> meters) {
        List<RestoreCheck> checks = restoreChecks.stream().toList();
        return new Relay(routes, database, route -> {
            Relaying shared =
                    Relaying.of(route.name(), database, wakeups, meters.getIfUnique(SimpleMeterRegistry::new));
            return new RelayLoop(
                    route,
                    lanes.of(route, shared),
                    shared,
                    () -> checks.stream().allMatch(RestoreCheck::isDone));
        });
    }

    @Bean
    Restores onceOutboxRestores(Routes routes, Database database) {
        return new Restores(routes, database.jdbc());
    }

    @Bean
    Deliveries onceDeliveries(Routes routes, Database database, Wakeups wakeups) {
        return new Deliveries(routes, database, wakeups);
    }

    // The bean is looked up late, since a registry asks for its binders while the data source is still being made.
    @Bean
    MeterBinder onceOutboxMetrics(Routes routes, ObjectProvider<Deliveries> deliveries) {
        return new OutboxMetrics(routes, () -> deliveries.getObject().status());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    static class OutboxHealth {

        // A partner's outage is no reason to take this service out of use: riding it out is what the outbox is for.
        @Bean
        HealthIndicator onceOutboxHealthIndicator(Relay relay) {
            return () -> (relay.isAlive() ? Health.up() : Health.down())
                    .withDetails(relay.conditions())
                    .build();
        }
    }
}
