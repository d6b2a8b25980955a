package dev.once.internal.database;

import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.kafka.transaction.KafkaAwareTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/** Sets up the library's schema, after the application's own. */
@AutoConfiguration
public class DatabaseAutoConfiguration {

    @Bean
    @DependsOnDatabaseInitialization
    Schema onceSchema(DataSource dataSource, @Value("${once.migrate:true}") boolean migrate) {
        return migrate ? Schema.migrate(dataSource) : Schema.existing();
    }

    // With spring.kafka.producer.transaction-id-prefix, the application's only manager may be Kafka's.
    @Bean
    Database onceDatabase(Schema schema, DataSource dataSource, ObjectProvider<PlatformTransactionManager> managers) {
        PlatformTransactionManager primary = managers.getIfUnique();
        if (primary != null && !(primary instanceof KafkaAwareTransactionManager)) {
            return new Database(dataSource, primary);
        }
        return new Database(
                dataSource,
                managers.orderedStream()
                        .filter(manager -> !(manager instanceof KafkaAwareTransactionManager))
                        .findFirst()
                        .orElseGet(() -> new JdbcTransactionManager(dataSource)));
    }
}
