package dev.once.internal.inbox;

import dev.once.BatchHandler;
import dev.once.Event;
import dev.once.EventConsumer;
import dev.once.Outcome;
import dev.once.internal.database.DatabaseAutoConfiguration;
import dev.once.internal.ledger.LedgerAutoConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.jdbc.core.JdbcTemplate;

/** An application whose one consumer writes a row to {@code effect} for each credit. It also runs as a process. */
public class SceneApplication {
    record Credit(long amount) {}

    /** Declares a consumer's handlers. The template joins its transactions. */
    interface Handlers extends BiConsumer<EventConsumer.Builder, JdbcTemplate> {}

    /** Runs before a credit is booked, and may throw. */
    interface Hook {
        void before(Event<Credit> event, JdbcTemplate jdbc) throws Exception;
    }

    @ImportAutoConfiguration({
        DataSourceAutoConfiguration.class,
        DataSourceTransactionManagerAutoConfiguration.class,
        KafkaAutoConfiguration.class,
        DatabaseAutoConfiguration.class,
        InboxAutoConfiguration.class,
        LedgerAutoConfiguration.class
    })
    static class Beans {}

    /** Takes the consumer's name, and its settings as system properties. Each event takes a millisecond. */
    public static void main(String[] arguments) {
        start(arguments[0], Map.of(), booking((event, jdbc) -> Thread.sleep(1)), context -> {})
                .registerShutdownHook();
    }

    static AnnotationConfigApplicationContext start(
            String name,
            Map<String, Object> settings,
            Handlers handlers,
            Consumer<AnnotationConfigApplicationContext> moreBeans) {
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("scene", settings));
        ConfigurationPropertySources.attach(context.getEnvironment());
        moreBeans.accept(context);
        context.registerBean(EventConsumer.class, () -> {
            EventConsumer.Builder builder = EventConsumer.named(name).topics(name);
            handlers.accept(builder, new JdbcTemplate(context.getBean(DataSource.class)));
            return builder.build();
        });
        context.register(Beans.class);
        context.refresh();
        return context;
    }

    static Handlers booking(Hook hook) {
        return (consumer, jdbc) -> consumer.on("credit", Credit.class, event -> {
            hook.before(event, jdbc);
            book(event, jdbc);
        });
    }

    static void book(Event<Credit> event, JdbcTemplate jdbc) {
        String key = event.key() == null || event.key().length() > 100
                ? null
                : event.key().replace("\0", "");
        jdbc.update(
                "insert into effect (id, key, amount) values (?, ?, ?)",
                event.id(),
                key,
                event.data().amount());
    }

    static void bookingInBatches(EventConsumer.Builder consumer, JdbcTemplate jdbc) {

        consumer.<Credit>onBatch(Map.of("credit", Credit.class), events -> new Booking(jdbc));
    }

    private record Booking(JdbcTemplate jdbc, List<String> ids) implements BatchHandler.Fold<Credit> {
        Booking(JdbcTemplate jdbc) {
            this(jdbc, new ArrayList<>());
        }

        @Override
        public Outcome apply(Event<Credit> event) {
            ids.add(event.id());
            return Outcome.APPLIED;
        }

        @Override
        public void store() {
            jdbc.update("insert into effect (id) select unnest(?::text[])", (Object) ids.toArray(String[]::new));
        }
    }
}
