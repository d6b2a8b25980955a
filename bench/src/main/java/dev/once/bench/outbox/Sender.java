package dev.once.bench.outbox;

import dev.once.Outbox;
import dev.once.internal.outbox.Deliveries;
import dev.once.stack.Database;
import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;

/** Once with its shipped defaults, in a Spring Boot application that only sends. */
final class Sender implements Relayer {

    @EnableAutoConfiguration
    static final class Application {}

    private final ConfigurableApplicationContext application;

    /** Its relay is stopped until {@link #start}. */
    Sender(Database database, Map<String, String> settings) {
        application = launch(arguments(database, settings));
        application.stop();
    }

    public static void main(String[] arguments) throws InterruptedException {
        launch(arguments);
        Thread.currentThread().join();
    }

    static String[] arguments(Database database, Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        all.put("spring.config.name", "bench");
        all.put("spring.application.name", Messages.SOURCE);
        all.put("spring.flyway.enabled", "false");
        all.put("shop.topics", "");
        all.put("spring.datasource.url", database.url());
        all.put("spring.datasource.username", database.username());
        all.put("spring.datasource.password", database.password());
        return all.entrySet().stream()
                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                .toArray(String[]::new);
    }

    private static ConfigurableApplicationContext launch(String[] arguments) {
        return new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .run(arguments);
    }

    Deliveries deliveries() {
        return application.getBean(Deliveries.class);
    }

    @Override
    public void start() {
        application.start();
    }

    @Override
    public void commit(int from, int to) {
        Outbox outbox = application.getBean(Outbox.class);
        application.getBean(TransactionTemplate.class).executeWithoutResult(transaction -> {
            for (int n = from; n < to; n++) {
                outbox.send(Messages.DESTINATION, Messages.TYPE, Messages.key(n), Messages.data(n));
            }
        });
    }

    @Override
    public void close() {
        application.close();
    }
}
