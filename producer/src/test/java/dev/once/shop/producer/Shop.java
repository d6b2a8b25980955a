package dev.once.shop.producer;

import static org.awaitility.Awaitility.await;

import dev.once.shop.consumer.ConsumerApplication;
import dev.once.stack.Database;
import dev.once.stack.Stack;
import dev.once.stack.sandbox.Partner;
import dev.once.stack.sandbox.SandboxGateway;
import dev.once.stack.sandbox.SandboxPartner;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The whole shop, started once for all tests: both services, Kafka, PostgreSQL and the partners. */
final class Shop {
    static final Duration AT_MOST = Duration.ofSeconds(90);
    static final Stack stack = Stack.shared();
    static final Database producerDatabase = stack.freshDatabase();
    static final Database consumerDatabase = stack.freshDatabase();
    static final SandboxGateway gateway = SandboxGateway.start();
    static final Partner erp = SandboxPartner.named("erp").start();
    static final Partner logistics = SandboxPartner.named("logistics").start();
    static final Client consumer;
    static final Client producer;
    private static final AtomicLong ids = new AtomicLong(1000);

    static {
        Map<String, String> partners = new HashMap<>(erp.settings());
        partners.putAll(logistics.settings());
        consumer = clientOf(start(ConsumerApplication.class, consumerDatabase, partners));
        producer = clientOf(startProducer(Map.of("shop.storefront", "true")));
        for (int product = 1; product <= 6; product++) {
            sql(consumerDatabase).update("insert into stock (product_id, quantity) values (?, 120)", product);
        }
    }

    private Shop() {}

    /** Another instance of the producer, on the same database. */
    static ConfigurableApplicationContext startProducer(Map<String, String> more) {
        Map<String, String> settings = new HashMap<>(producerSettings());
        settings.putAll(more);
        return start(ProducerApplication.class, producerDatabase, settings);
    }

    static Map<String, String> producerSettings() {
        return Map.of(
                "shop.consumer-url", consumer.url(),
                "once.destinations.gateway.url", gateway.partner().url(),
                "once.destinations.gateway.secret", gateway.partner().secret());
    }

    static Client clientOf(ConfigurableApplicationContext service) {
        return new Client(((WebServerApplicationContext) service).getWebServer().getPort());
    }

    static String[] arguments(Map<String, String> settings) {
        return settings.entrySet().stream()
                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                .toArray(String[]::new);
    }

    private static ConfigurableApplicationContext start(Class<?> service, Database database, Map<String, String> more) {
        // Both services are on this class path, and each must get its own properties.
        String home =
                service.getProtectionDomain().getCodeSource().getLocation().toString();
        Map<String, String> settings = new HashMap<>(Map.of(
                "spring.config.location",
                (home.endsWith(".jar") ? "jar:" + home + "!/" : home) + "application.properties",
                "server.port",
                "0",
                "spring.kafka.bootstrap-servers",
                stack.bootstrapServers(),
                "spring.datasource.url",
                database.url(),
                "spring.datasource.username",
                database.username(),
                "spring.datasource.password",
                database.password()));
        settings.putAll(more);
        return SpringApplication.run(service, arguments(settings));
    }

    /** A user or product that no other test has. */
    static long newId() {
        return ids.incrementAndGet();
    }

    static JdbcTemplate sql(Database database) {
        return new JdbcTemplate(new DriverManagerDataSource(database.url(), database.username(), database.password()));
    }

    static long count(Database database, String tableAndCondition, Object... values) {
        return sql(database).queryForObject("select count(*) from " + tableAndCondition, Long.class, values);
    }

    static void until(Callable<Boolean> condition) {
        await().atMost(AT_MOST)
                .pollInterval(Duration.ofMillis(40))
                .pollInSameThread()
                .until(condition);
    }

    static void awaitStatus(String orderId, String status) {
        until(() -> consumer.get("/api/v1/orders/" + orderId).text("status").equals(status));
    }
}
