package dev.once.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/** Names and creates the databases of any PostgreSQL server. */
final class Databases {

    private static final String FIND = "select from pg_database where datname = ?";

    private Databases() {}

    static String url(String host, int port, String name) {
        return "jdbc:postgresql://" + host + ":" + port + "/" + URLEncoder.encode(name, UTF_8);
    }

    static String freshName() {
        return "fresh_" + UUID.randomUUID().toString().replace("-", "");
    }

    static boolean takesConnections(Database database) {
        try (Connection connection = database.connect()) {
            return !connection.isClosed();
        } catch (SQLException notYet) {
            return false;
        }
    }

    static synchronized void createIfMissing(Database maintenance, String name) {
        try (Connection connection = maintenance.connect();
                PreparedStatement find = connection.prepareStatement(FIND);
                Statement create = connection.createStatement()) {
            find.setString(1, name);
            try (ResultSet found = find.executeQuery()) {
                if (!found.next()) {
                    create.execute("create database \"" + name.replace("\"", "\"\"") + "\"");
                }
            }
        } catch (SQLException e) {
            throw new StackException("Cannot create the database " + name, e);
        }
    }
}
