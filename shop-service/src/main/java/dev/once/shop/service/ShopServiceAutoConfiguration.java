package dev.once.shop.service;

import dev.once.internal.json.WholeNumbers;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import jakarta.servlet.Filter;
import java.net.InetAddress;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.kafka.core.KafkaAdmin;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.json.JsonMapper;

/** Makes an application one of the shop's services. */
@AutoConfiguration
public class ShopServiceAutoConfiguration {

    @Bean
    TopicCreator shopTopicCreator(KafkaAdmin kafka, Environment environment) {
        List<String> topics = Binder.get(environment)
                .bind("shop.topics", Bindable.listOf(String.class))
                .orElseGet(List::of);
        return TopicCreator.start(kafka.getConfigurationProperties(), topics);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication
    static class Web {
        // After Boot's filters for the character encoding and for metrics, before any that reads the request.
        private static final int FIRST_FILTER = Ordered.HIGHEST_PRECEDENCE + 10;

        @Bean
        ApiKeys shopApiKeys(Environment environment) {
            return ApiKeys.from(environment);
        }

        @Bean
        FilterRegistrationBean<Filter> shopAccessFilter(ApiKeys keys) {
            return register(keys.isEmpty() ? new LoopbackFilter() : new ApiKeyFilter(keys), FIRST_FILTER);
        }

        @Bean
        FilterRegistrationBean<Filter> shopBodyLimitFilter() {
            return register(new BodyLimitFilter(), FIRST_FILTER + 1);
        }

        @Bean
        WebServerFactoryCustomizer<TomcatServletWebServerFactory> shopServer(ApiKeys keys, JsonMapper json) {
            return server -> {
                if (keys.isEmpty()) {
                    keepToLoopback(server);
                }
                server.addContextCustomizers(
                        context -> context.getParent().getPipeline().addValve(new ProblemReportValve(json)));
            };
        }

        @Bean
        JacksonModule shopWholeNumbers() {
            return WholeNumbers.module();
        }

        @Bean
        Problems shopProblems() {
            return new Problems();
        }

        @Bean
        OpenAPI shopOpenApi(@Value("${spring.application.name:shop}") String service) {
            SecurityScheme bearer = new SecurityScheme()
                    .type(SecurityScheme.Type.HTTP)
                    .scheme("bearer")
                    .description("A key of shop.api-keys. A service that has none needs none, on loopback only.");
            return new OpenAPI()
                    .info(new Info().title("Once shop: " + service).version("1"))
                    .components(new Components().addSecuritySchemes("apiKey", bearer))
                    .addSecurityItem(new SecurityRequirement().addList("apiKey"));
        }

        private static void keepToLoopback(TomcatServletWebServerFactory server) {
            InetAddress address = server.getAddress();
            if (address == null) {
                server.setAddress(InetAddress.getLoopbackAddress());
            } else if (!address.isLoopbackAddress()) {
                throw new InvalidConfigurationPropertyValueException(
                        "server.address",
                        address.getHostAddress(),
                        "With no API keys the service listens on loopback only."
                                + " Set shop.api-keys.CLIENT to a long random key, or remove server.address.");
            }
        }

        private static FilterRegistrationBean<Filter> register(Filter filter, int order) {
            FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(filter);
            registration.setOrder(order);
            return registration;
        }
    }
}
