package dev.once.internal.ledger;

import dev.once.Ledger;
import dev.once.internal.database.Database;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;

/** Offers the {@link Ledger} to the application. */
@AutoConfiguration
public class LedgerAutoConfiguration {

    @Bean
    Ledger onceLedger(Database database) {
        return new JdbcLedger(database);
    }
}
