package dev.once.internal.database;

import javax.sql.DataSource;
import org.flywaydb.core.Flyway;

/** The schema {@code once}, ready for use. A bean that touches the library's tables depends on this one. */
public final class Schema {

    private Schema() {}

    /**
     * Brings the schema up to date under a Flyway history of its own. The Flyway instance is not a bean, since one would
     * switch off the application's.
     */
    public static Schema migrate(DataSource dataSource) {
        Flyway.configure(Schema.class.getClassLoader())
                .dataSource(dataSource)
                .schemas("once")
                .locations("classpath:once/migration")
                .placeholderReplacement(false)
                .failOnMissingLocations(true)
                .load()
                .migrate();
        return new Schema();
    }

    /** For a database whose administrator runs the shipped SQL. */
    public static Schema existing() {
        return new Schema();
    }
}
