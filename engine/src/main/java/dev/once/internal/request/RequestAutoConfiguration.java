package dev.once.internal.request;

import dev.once.Answers;
import dev.once.internal.database.Database;
import dev.once.internal.database.DatabaseAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.mvc.method.RequestMappingInfoHandlerMapping;
import tools.jackson.databind.json.JsonMapper;

/** Turns {@code @Idempotent} on in an application that has Spring MVC. */
@AutoConfiguration(
        after = DatabaseAutoConfiguration.class,
        afterName = {
            "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration",
            "org.springframework.boot.validation.autoconfigure.ValidationAutoConfiguration"
        })
@ConditionalOnClass(DispatcherServlet.class)
@EnableConfigurationProperties(RequestProperties.class)
public class RequestAutoConfiguration {

    @Bean
    static IdempotentAdvising onceIdempotentAdvising() {
        return new IdempotentAdvising();
    }

    @Bean
    KeyTable onceKeyTable(Database database, RequestProperties properties) {
        return new KeyTable(database.jdbc(), properties.timeout());
    }

    // Also where no web server runs, since any instance's relay may get the reply that settles a request.
    @Bean
    Answers onceAnswers(KeyTable keys, ObjectProvider<JsonMapper> json) {
        return new StoredAnswers(keys, json.getIfUnique(JsonMapper::shared));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Web {

        @Bean
        Endpoints onceEndpoints(ObjectProvider<RequestMappingInfoHandlerMapping> mappings, Environment environment) {
            return new Endpoints(mappings, environment);
        }

        // With no order it is the last filter, behind the application's authentication.
        @Bean
        RequestFilter onceRequestFilter(BeanFactory beans, ObjectProvider<MeterRegistry> meters) {
            return new RequestFilter(
                    () -> beans.getBean(
                            DispatcherServlet.HANDLER_EXCEPTION_RESOLVER_BEAN_NAME, HandlerExceptionResolver.class),
                    () -> meters.getIfUnique(() -> Metrics.globalRegistry));
        }

        @Bean
        Committer onceCommitter(Database database) {
            return new Committer(database.transactions());
        }

        @Bean
        RequestInterceptor onceRequestInterceptor(
                Endpoints endpoints,
                Committer committer,
                KeyTable keys,
                Database database,
                ObjectProvider<Gate> gate,
                RequestProperties properties) {
            Twins twins = new Twins(properties.patience(), properties.maxWaiting());
            var means = new Attempt.Means(
                    database.transactions(), committer, keys, twins, gate.getIfAvailable(() -> id -> Gate.FREE_PASS));
            return new RequestInterceptor(
                    endpoints, means, (int) properties.maxBody().toBytes());
        }

        @Bean
        KeyPruner onceKeyPruner(KeyTable keys, Endpoints endpoints, RequestProperties properties) {
            return new KeyPruner(keys, endpoints, properties.pruneInterval());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(RedisConnectionFactory.class)
    @ConditionalOnProperty("spring.data.redis.url")
    @ConditionalOnBooleanProperty(name = "once.requests.redis-gate", matchIfMissing = true)
    static class Redis {

        @Bean
        RedisGate onceRedisGate(RedisConnectionFactory connections) {
            return new RedisGate(connections);
        }
    }
}
