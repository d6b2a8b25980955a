package dev.once.bench.drain;

import dev.once.bench.Sql;
import dev.once.cli.demo.SampleEvent;
import dev.once.cli.demo.ShopModel;
import dev.once.internal.database.Schema;
import dev.once.stack.Database;
import dev.once.stack.Stack;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** The tables that every contender gets: the shop's, the library's and the peers' ledgers. */
public final class ShopTables {

    private ShopTables() {}

    public static Database create(Stack stack) {
        Database database = stack.freshDatabase();
        DataSource source = Sql.source(database);
        Flyway.configure().dataSource(source).locations("db/consumer").load().migrate();
        Schema.migrate(source);
        new ResourceDatabasePopulator(new ClassPathResource("db/peer/tables.sql")).execute(source);
        return database;
    }

    /** Checks that the tables are as these events leave the one-at-a-time model. */
    public static Step equalTo(Stream<SampleEvent> events) {
        ShopModel model = new ShopModel();
        events.forEach(model::apply);
        return equalTo(model);
    }

    /** Checks that the tables are as the model is by then. */
    public static Step equalTo(ShopModel model) {
        return database -> {
            try (Connection connection = database.connect()) {
                List<String> differences = model.differences(connection);
                if (!differences.isEmpty()) {
                    throw new IllegalStateException("Wrong result: " + differences);
                }
            }
        };
    }
}
