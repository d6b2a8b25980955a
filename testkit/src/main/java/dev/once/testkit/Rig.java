package dev.once.testkit;

import com.zaxxer.hikari.HikariConfigMXBean;
import com.zaxxer.hikari.HikariDataSource;
import dev.once.stack.Database;
import dev.once.stack.FaultProxy;
import dev.once.stack.Stack;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.env.MapPropertySource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.Assert;

/** The user's application, with nothing started, on a database that can be put back as it was. */
final class Rig implements AutoCloseable {
    private final Stack stack = Stack.shared();
    private final Database database = stack.freshDatabase();
    private final String name = database.url().substring(database.url().lastIndexOf('/') + 1);
    private final JdbcTemplate server = connect(stack.database("postgres"));
    private final JdbcTemplate sql = connect(database);
    private final FaultProxy proxy = FaultProxy.to(database);
    private final ConfigurableApplicationContext application;

    Rig(Class<?> main, Map<String, Object> properties, List<String> statements) {
        try {
            application = start(main, properties);
        } catch (RuntimeException e) {
            proxy.close();
            throw e;
        }
        try {
            Assert.state(
                    Boolean.TRUE.equals(
                            sql.queryForObject("select to_regclass('once.checkpoint') is not null", Boolean.class)),
                    "The application does not take its database from spring.datasource.*, so the crash test cannot give it one.");
            statements.forEach(sql::execute);
            copy(name, name + "_start");
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    ConfigurableApplicationContext application() {
        return application;
    }

    FaultProxy proxy() {
        return proxy;
    }

    JdbcTemplate sql() {
        return sql;
    }

    void reset() {
        copy(name + "_start", name);
    }

    @Override
    public void close() {
        application.close();
        proxy.close();
    }

    /** PostgreSQL copies a database only while no one is in it. */
    private void copy(String from, String to) {
        proxy.refuse(true);
        HikariDataSource pool = DataSourceUnwrapper.unwrap(
                application.getBean(DataSource.class), HikariConfigMXBean.class, HikariDataSource.class);
        if (pool != null) {
            pool.getHikariPoolMXBean().softEvictConnections();
        }
        proxy.cut();
        server.execute("drop database if exists " + to + " with (force)");
        server.execute("create database " + to + " template " + from);
        proxy.refuse(false);
    }

    private ConfigurableApplicationContext start(Class<?> main, Map<String, Object> properties) {
        Map<String, Object> settings = new HashMap<>(properties);
        for (String user : List.of("spring.datasource", "spring.flyway", "spring.liquibase")) {
            settings.put(user + ".url", proxy.database().url());
            settings.put(user + (user.endsWith("datasource") ? ".username" : ".user"), database.username());
            settings.put(user + ".password", database.password());
        }
        settings.put("spring.kafka.bootstrap-servers", stack.bootstrapServers());
        settings.put("spring.kafka.security.protocol", "PLAINTEXT");
        settings.put("server.port", 0);
        settings.put("once.migrate", true);
        settings.put("spring.datasource.hikari.minimum-idle", 0);
        return new SpringApplicationBuilder(main)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .initializers(context -> {
                    context.getEnvironment()
                            .getPropertySources()
                            .addFirst(new MapPropertySource("crash-test", settings));
                    context.getBeanFactory()
                            .registerSingleton(
                                    AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME, new StartsNothing());
                })
                .run();
    }

    private static JdbcTemplate connect(Database database) {
        return new JdbcTemplate(new DriverManagerDataSource(database.url(), database.username(), database.password()));
    }

    private static final class StartsNothing extends DefaultLifecycleProcessor {
        @Override
        public void onRefresh() {}
    }
}
