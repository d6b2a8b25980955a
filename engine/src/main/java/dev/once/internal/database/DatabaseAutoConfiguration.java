package dev.once.internal.database;

import javax.sql.DataSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;

/** Sets up the library's schema, after the application's own. */
@AutoConfiguration
public class DatabaseAutoConfiguration {

    @Bean
    @DependsOnDatabaseInitialization
    Schema onceSchema(DataSource dataSource, @Value("${once.migrate:true}") boolean migrate) {
        return migrate ? Schema.migrate(dataSource) : Schema.existing();
    }
}
