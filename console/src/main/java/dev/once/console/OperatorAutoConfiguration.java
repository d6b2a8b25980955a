package dev.once.console;

import dev.once.console.action.ActionEndpoints;
import dev.once.console.action.Actions;
import dev.once.console.applied.AppliedEndpoints;
import dev.once.console.audit.AuditLog;
import dev.once.console.delivery.DeliveryEndpoints;
import dev.once.console.host.Host;
import dev.once.console.job.JobEndpoints;
import dev.once.console.job.JobRunner;
import dev.once.console.job.Jobs;
import dev.once.console.parked.ParkedEndpoints;
import dev.once.console.status.ActivityRecorder;
import dev.once.console.status.StatusEndpoints;
import dev.once.console.trace.TraceEndpoints;
import dev.once.console.web.Endpoints;
import dev.once.console.web.OperatorServlet;
import dev.once.internal.database.Database;
import dev.once.internal.inbox.Consumers;
import dev.once.internal.outbox.Deliveries;
import jakarta.servlet.Filter;
import java.util.List;
import java.util.Objects;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnNotWebApplication;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.StringUtils;

/**
 * Serves the operator API and the console under {@code /once}, if {@code once.operator.token} is set. They use the
 * servlet container alone, so the application's MVC, view, JSON and security set-up neither affect them nor change.
 */
@AutoConfiguration
@Conditional(OperatorAutoConfiguration.HasToken.class)
@EnableConfigurationProperties(OperatorProperties.class)
public class OperatorAutoConfiguration {

    @Bean
    @ConditionalOnNotWebApplication
    InitializingBean onceOperatorWarning() {
        return () -> LoggerFactory.getLogger(OperatorAutoConfiguration.class)
                .warn("once.operator.token is set, but there is no web server for the operator API."
                        + " Add spring-boot-starter-webmvc.");
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Web {
        // Spring Security's chain is at -100. It would ask for a sign-in and a CSRF token of its own.
        private static final int BEFORE_SECURITY = -200;
        private static final String PATHS = "/once/*";

        @Bean
        Host onceOperatorHost(
                @Value("${spring.application.name:service}") String name,
                Database database,
                Consumers consumers,
                Deliveries deliveries) {
            return new Host(name, database, consumers, deliveries);
        }

        @Bean
        ActivityRecorder onceActivityRecorder(Host host) {
            return new ActivityRecorder(host);
        }

        @Bean
        JobRunner onceJobRunner(Host host) {
            return new JobRunner(new Jobs(host), new Actions(host));
        }

        // The features are looked up late: the server starts before most beans, and must not pull handlers in with it.
        @Bean
        ServletRegistrationBean<OperatorServlet> onceOperatorServlet(
                OperatorProperties properties, ApplicationContext beans) {
            var servlet = new OperatorServlet(
                    properties.token(),
                    beans.getEnvironment().getProperty("spring.application.name", "service"),
                    () -> features(beans.getBean(Host.class), beans.getBean(JobRunner.class)));
            return new ServletRegistrationBean<>(servlet, PATHS);
        }

        @Bean
        FilterRegistrationBean<Filter> onceOperatorFilter(ServletRegistrationBean<OperatorServlet> registration) {
            OperatorServlet servlet = Objects.requireNonNull(registration.getServlet());
            var filter =
                    new FilterRegistrationBean<Filter>((request, response, rest) -> servlet.service(request, response));
            filter.addUrlPatterns(PATHS);
            filter.setOrder(BEFORE_SECURITY);
            return filter;
        }

        private static List<Endpoints> features(Host host, JobRunner runner) {
            return List.of(
                    new StatusEndpoints(host),
                    new ParkedEndpoints(host),
                    new DeliveryEndpoints(host),
                    new AppliedEndpoints(host),
                    new TraceEndpoints(host),
                    new ActionEndpoints(host, runner),
                    new JobEndpoints(host),
                    new AuditLog(host));
        }
    }

    static final class HasToken implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return StringUtils.hasText(context.getEnvironment().getProperty("once.operator.token"));
        }
    }
}
