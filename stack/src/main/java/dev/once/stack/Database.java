package dev.once.stack;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** How to reach one database of a stack. The URL is a JDBC URL with no parameters. */
public record Database(String url, String username, String password) {

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url, username, password);
    }

    /** Leaves the password out, so that it reaches no log. */
    @Override
    public String toString() {
        return url;
    }
}
