package dev.once.internal.inbox;

import dev.once.EventConsumer;
import dev.once.internal.database.Database;
import dev.once.internal.definition.ConsumerDefinition;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.kafka.autoconfigure.KafkaConfigBuilder;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.util.Assert;
import tools.jackson.databind.json.JsonMapper;

/** Runs each {@link EventConsumer} bean. */
@AutoConfiguration
public class InboxAutoConfiguration {

    @Bean
    Consumers onceConsumers(
            ObjectProvider<EventConsumer> beans,
            Database database,
            ObjectProvider<ConsumerFactory<?, ?>> factories,
            ObjectProvider<KafkaProperties> kafkaProperties,
            ObjectProvider<JsonMapper> mapper,
            ObjectProvider<MeterRegistry> meters,
            ApplicationContext context) {
        List<ConsumerDefinition> definitions =
                beans.orderedStream().map(ConsumerDefinition.class::cast).toList();
        Set<String> names = new HashSet<>();
        definitions.forEach(definition ->
                Assert.state(names.add(definition.name()), () -> "Two consumers are named " + definition.name()));
        SettingsBinder binder = new SettingsBinder(context.getEnvironment());
        binder.refuseOthersThan(names);
        if (definitions.isEmpty()) {
            return new Consumers(List.of());
        }

        ConsumerFactory<?, ?> factory = factories.getIfUnique();
        Map<String, Object> kafkaConfig = factory == null
                ? KafkaConfigBuilder.of(kafkaProperties.getObject()).consumer().build()
                : factory.getConfigurationProperties();
        Surroundings around = new Surroundings(
                database,
                kafkaConfig,
                mapper.getIfUnique(JsonMapper::shared),
                meters.getIfUnique(SimpleMeterRegistry::new),
                context,
                Runtime.getRuntime().maxMemory() / definitions.size());
        return new Consumers(definitions.stream()
                .map(definition -> new RunningConsumer(definition, binder.bind(definition.name()), around))
                .toList());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    @ConditionalOnBean(EventConsumer.class)
    static class Health {

        @Bean
        HealthIndicator onceConsumersHealthIndicator(Consumers consumers) {
            return new ConsumersHealth(consumers);
        }
    }
}
