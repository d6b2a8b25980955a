package dev.once.bench.http;

import dev.once.bench.Bench;
import dev.once.shop.producer.ProducerApplication;
import dev.once.stack.Database;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.web.context.request.RequestContextHolder;

/** The shop's producer in this JVM, with its shipped defaults and the peers' endpoints beside its own. */
final class ProducerInstance implements AutoCloseable {
    static final String CHARGE = "/api/v1/points/charge";

    // Held here, since java.util.logging forgets a logger, and its level, that nothing refers to.
    private static final Logger TOMCAT = Logger.getLogger("org.apache");

    private final ConfigurableApplicationContext application;

    ProducerInstance(Bench bench, Database database, Map<String, String> more) {
        Map<String, String> settings = new HashMap<>();
        // Not application.properties, which belongs to whichever service is first on the class path.
        settings.put("spring.config.name", "bench");
        settings.put("spring.flyway.locations", "classpath:db/producer");
        settings.put("spring.data.redis.repositories.enabled", "false");
        settings.put("spring.datasource.url", database.url());
        settings.put("spring.datasource.username", database.username());
        settings.put("spring.datasource.password", database.password());
        settings.put("server.port", "0");
        // A charge needs neither Kafka nor the consumer.
        settings.put("shop.topics", "");
        settings.put("shop.consumer-url", "");
        TOMCAT.setLevel(Level.WARNING);
        settings.putAll(more);
        settings.putAll(bench.options().settings);
        application = new SpringApplicationBuilder(ProducerApplication.class, PeerCharges.class)
                .registerShutdownHook(false)
                .run(settings.entrySet().stream()
                        .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                        .toArray(String[]::new));
    }

    int port() {
        return Objects.requireNonNull(((WebServerApplicationContext) application).getWebServer())
                .getPort();
    }

    void countTransactionsOfRequests(LongAdder count) {
        application.getBean(ConfigurableTransactionManager.class).addListener(new TransactionExecutionListener() {
            @Override
            public void beforeBegin(TransactionExecution transaction) {
                if (RequestContextHolder.getRequestAttributes() != null) {
                    count.increment();
                }
            }
        });
    }

    @Override
    public void close() {
        application.close();
    }
}
