package dev.once.bench.drain;

import dev.once.EventConsumer;
import dev.once.bench.Bench;
import dev.once.bench.Sql;
import dev.once.stack.Database;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiFunction;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Once with its shipped defaults: a Spring Boot application in this JVM that has one consumer. */
public record OnceReader(String broker, Map<String, String> settings, Declaration declaration) implements Reader {
    public static final String CONSUMER = "bench";

    static final String GROUP = "once.consumers." + CONSUMER + ".group";

    /** Gives handlers to a consumer that has its name and topic. */
    public interface Declaration extends BiFunction<EventConsumer.Builder, BeanFactory, EventConsumer.Builder> {}

    public static OnceReader of(Bench bench, Declaration declaration) {
        return new OnceReader(bench.stack().bootstrapServers(), bench.options().settings, declaration);
    }

    public OnceReader with(Map<String, String> more) {
        Map<String, String> all = new HashMap<>(more);
        all.putAll(settings);
        return new OnceReader(broker, all, declaration);
    }

    @Override
    public Running start(Database database, Feed feed) {
        return start(database, database, feed);
    }

    /** The application reaches the database by {@code route}, such as a proxy. */
    public Running start(Database database, Database route, Feed feed) {
        return watch(database, feed, launch(route, feed)::close);
    }

    ConfigurableApplicationContext launch(Database database, Feed feed) {
        Map<String, String> all = with(Map.of(
                        "spring.kafka.consumer.properties.interceptor.classes",
                        FirstPoll.class.getName(),
                        GROUP,
                        UUID.randomUUID().toString()))
                .settings();
        return OnceApplication.start(
                broker,
                database,
                all,
                beans -> beans.registerBean(
                        EventConsumer.class,
                        () -> declaration
                                .apply(EventConsumer.named(CONSUMER).topics(feed.topic()), beans)
                                .build()));
    }

    /** Follows a feed by the checkpoints, which commit with the work. */
    public static Running watch(Database database, Feed feed, Runnable stop) {
        return watch(database, feed.topic(), stop);
    }

    /** The same for the topics that match a pattern of SQL's {@code like}. */
    public static Running watch(Database database, String topics, Runnable stop) {
        var connection = new SingleConnectionDataSource(database.url(), database.username(), database.password(), true);
        JdbcTemplate jdbc = new JdbcTemplate(connection);
        String read = "select coalesce(sum(next_offset), 0) from once.checkpoint where topic like ?";
        return new Running(() -> Objects.requireNonNull(jdbc.queryForObject(read, Long.class, topics)), () -> {
            stop.run();
            connection.destroy();
        });
    }

    /** Makes the next reader start from the first record again, with the ledger as it is. */
    public static void rewind(Database database) {
        Sql.on(database).update("delete from once.checkpoint");
    }
}
