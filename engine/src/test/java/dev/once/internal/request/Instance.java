package dev.once.internal.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.once.internal.database.DatabaseAutoConfiguration;
import dev.once.internal.outbox.OutboxAutoConfiguration;
import dev.once.stack.Database;
import dev.once.stack.Ports;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.http.converter.autoconfigure.HttpMessageConvertersAutoConfiguration;
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcClientAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.servlet.autoconfigure.MultipartAutoConfiguration;
import org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.boot.transaction.autoconfigure.TransactionManagerCustomizationAutoConfiguration;
import org.springframework.boot.web.server.servlet.context.ServletWebServerApplicationContext;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.boot.webmvc.autoconfigure.DispatcherServletAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.servletapi.SecurityContextHolderAwareRequestWrapper;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/** One running instance of an application with the {@link Till}, and a client of it. */
final class Instance implements AutoCloseable {
    static final Duration AT_MOST = Duration.ofSeconds(60);
    static final String SALE = "{\"amount\":1}";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final JdbcClient db;

    /** How many transactions requests have begun. */
    final AtomicInteger transactions;

    private final ServletWebServerApplicationContext context;

    @Import(Till.class)
    @EnableMethodSecurity
    // Outside method security, as Spring Security advises: the hardest order for a replay.
    @EnableTransactionManagement(order = 0, proxyTargetClass = true)
    @ImportAutoConfiguration({
        RequestAutoConfiguration.class,
        OutboxAutoConfiguration.class,
        DatabaseAutoConfiguration.class,
        DataSourceAutoConfiguration.class,
        DataSourceTransactionManagerAutoConfiguration.class,
        TransactionAutoConfiguration.class,
        TransactionManagerCustomizationAutoConfiguration.class,
        JdbcTemplateAutoConfiguration.class,
        JdbcClientAutoConfiguration.class,
        KafkaAutoConfiguration.class,
        TomcatServletWebServerAutoConfiguration.class,
        DispatcherServletAutoConfiguration.class,
        WebMvcAutoConfiguration.class,
        MultipartAutoConfiguration.class,
        JacksonAutoConfiguration.class,
        HttpMessageConvertersAutoConfiguration.class
    })
    static class Application {
        @Bean
        AtomicInteger transactions() {
            return new AtomicInteger();
        }

        @Bean
        TransactionExecutionListener countTransactions(AtomicInteger transactions) {
            return new TransactionExecutionListener() {
                @Override
                public void beforeBegin(TransactionExecution transaction) {
                    if (Passage.currentExchange() != null) {
                        transactions.incrementAndGet();
                    }
                }
            };
        }

        @Bean
        MeterRegistry meters() {
            return new SimpleMeterRegistry();
        }

        @Bean
        FilterRegistrationBean<Filter> signIn() {
            var registration = new FilterRegistrationBean<Filter>((request, response, chain) -> {
                var http = (HttpServletRequest) request;
                SecurityContextHolder.getContext()
                        .setAuthentication(
                                new TestingAuthenticationToken(http.getHeader("X-User"), "", http.getHeader("X-Role")));
                ((HttpServletResponse) response).setHeader("X-Frame-Options", "DENY");
                chain.doFilter(new SecurityContextHolderAwareRequestWrapper(http, ""), response);
            });
            registration.setOrder(-100);
            return registration;
        }
    }

    Instance(Database database, List<Class<?>> more, String... settings) {
        Stream<String> usual = Stream.of(
                "spring.main.web-application-type=servlet",
                "spring.main.banner-mode=off",
                "spring.application.name=till",
                "server.address=127.0.0.1",
                "server.port=0",
                "spring.datasource.url=" + database.url(),
                "spring.datasource.username=" + database.username(),
                "spring.datasource.password=" + database.password(),
                "spring.datasource.hikari.maximum-pool-size=6",
                "once.destinations.partner.url=http://127.0.0.1:" + Ports.free(),
                "once.destinations.partner.secret=whsec_" + "a".repeat(32));
        context = (ServletWebServerApplicationContext) new SpringApplicationBuilder(Application.class)
                .sources(more.toArray(Class<?>[]::new))
                .run(Stream.concat(usual, Stream.of(settings))
                        .map(setting -> "--" + setting)
                        .toArray(String[]::new));
        db = bean(JdbcClient.class);
        // An amount of 13 breaks a constraint only at commit.
        db.sql("""
            create table if not exists entry (
                id bigserial primary key, amount bigint check (amount <> 7),
                missing bigint generated always as (case when amount = 13 then -1 end) stored
                    references entry deferrable initially deferred)
            """).update();
        transactions = bean(AtomicInteger.class);
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    void reset() {
        db.sql("delete from entry; delete from once.idempotency_key").update();
        Till.runs.set(0);
        Till.afterCommits.set(0);
        Till.afterWrite = () -> {};
    }

    long count(String tableAndCondition) {
        return db.sql("select count(*) from " + tableAndCondition)
                .query(Long.class)
                .single();
    }

    /** Starts a sale, and returns once it has written its row. It goes on when {@code release} completes. */
    CompletableFuture<HttpResponse<String>> stall(String key, CompletableFuture<?> release) {
        CompletableFuture<Void> written = new CompletableFuture<>();
        Till.afterWrite = () -> {
            if (written.complete(null)) {
                release.join();
            }
        };
        var first = postAsync("/sales", key, SALE);
        await().atMost(AT_MOST).pollInterval(Duration.ofMillis(5)).until(written::isDone);
        assertThat(first).isNotDone();
        return first;
    }

    HttpResponse<String> post(String path, String key, String body, String... headers) {
        return postAsync(path, key, body, headers).join();
    }

    CompletableFuture<HttpResponse<String>> postAsync(String path, String key, String body, String... headers) {
        HttpRequest.Builder request = request(path)
                .POST(BodyPublishers.ofString(body, StandardCharsets.ISO_8859_1))
                .header("Content-Type", "application/json");
        if (key != null) {
            request.header("Idempotency-Key", key);
        }
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return send(request);
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + context.getWebServer().getPort() + path))
                .timeout(AT_MOST)
                .header("X-User", "ann")
                .header("X-Role", "clerk");
    }

    // One character a byte, so that bodies which are not text compare too.
    static CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), BodyHandlers.ofString(StandardCharsets.ISO_8859_1));
    }

    static void assertReplay(HttpResponse<String> again, HttpResponse<String> first) {
        assertThat(first.headers().firstValue("Idempotent-Replayed")).isEmpty();
        assertThat(again.headers().firstValue("Idempotent-Replayed")).hasValue("true");
        assertThat(again.statusCode()).isEqualTo(first.statusCode());
        assertThat(again.body()).isEqualTo(first.body());
        assertThat(again.headers().allValues("Content-Type"))
                .isEqualTo(first.headers().allValues("Content-Type"));
    }

    static void assertProblem(HttpResponse<String> response, int status, String text) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type")).hasValue("application/problem+json");
        assertThat(response.body()).contains(text);
    }

    @Override
    public void close() {
        context.close();
    }
}
