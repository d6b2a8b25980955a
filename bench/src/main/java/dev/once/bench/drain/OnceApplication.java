package dev.once.bench.drain;

import dev.once.stack.Database;
import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** A Spring Boot application in this JVM that has Once, and no beans of its own but those that it is given. */
@EnableAutoConfiguration
public final class OnceApplication {

    private OnceApplication() {}

    public static ConfigurableApplicationContext start(
            String broker,
            Database database,
            Map<String, String> settings,
            ApplicationContextInitializer<GenericApplicationContext> beans) {
        Map<String, String> all = new HashMap<>();
        // Not application.properties, which belongs to whichever service is first on the class path.
        all.put("spring.config.name", "bench");
        all.put("spring.application.name", "consumer");
        all.put("spring.flyway.enabled", "false");
        all.put("shop.topics", "");
        all.put("spring.datasource.url", database.url());
        all.put("spring.datasource.username", database.username());
        all.put("spring.datasource.password", database.password());
        all.put("spring.kafka.bootstrap-servers", broker);
        all.putAll(settings);
        return new SpringApplicationBuilder(OnceApplication.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .initializers(beans)
                .run(all.entrySet().stream()
                        .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                        .toArray(String[]::new));
    }
}
