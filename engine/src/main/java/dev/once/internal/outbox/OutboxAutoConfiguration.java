package dev.once.internal.outbox;

import dev.once.Outbox;
import dev.once.internal.database.DatabaseAutoConfiguration;
import dev.once.internal.database.Schema;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionManager;
import tools.jackson.databind.json.JsonMapper;

/** Sets up the outbox. With no destination it starts no thread and watches no transaction. */
@AutoConfiguration(after = DatabaseAutoConfiguration.class)
@EnableConfigurationProperties(OutboxProperties.class)
public class OutboxAutoConfiguration {

    @Bean
    Routes onceRoutes(OutboxProperties properties, @Value("${spring.application.name:}") String applicationName) {
        return new Routes(properties, applicationName);
    }

    @Bean
    Wakeups onceWakeups() {
        return new Wakeups();
    }

    @Bean
    Outbox onceOutbox(
            Schema schema,
            Routes routes,
            Wakeups wakeups,
            DataSource dataSource,
            ObjectProvider<TransactionManager> managers,
            ObjectProvider<JsonMapper> json) {
        var writer = new MessageWriter(new JdbcTemplate(dataSource), routes.source());
        var transactions = new Transactions(dataSource, writer, wakeups);
        if (!routes.all().isEmpty()) {
            // Found by the wider type, which is how most @Bean methods declare them.
            for (TransactionManager manager : managers) {
                if (manager instanceof ConfigurableTransactionManager configurable) {
                    configurable.addListener(transactions);
                }
            }
        }
        return new TransactionalOutbox(routes, transactions, json.getIfUnique(JsonMapper::shared));
    }
}
