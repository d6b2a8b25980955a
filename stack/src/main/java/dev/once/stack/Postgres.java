package dev.once.stack;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One PostgreSQL server on loopback, which takes only connections that know its random password. */
final class Postgres {

    // Not "once": a role's own name comes first on its search path, and the engine has a schema of that name.
    static final String USER = "postgres";

    private final DataFolder folder;
    private final Path home;
    private final int port;
    private final String choice;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private @Nullable Child server;

    Postgres(DataFolder folder, int port, String choice, Map<String, String> extraSettings) {
        this.folder = folder;
        // The outer folder stays the caller's, so that others who run as PostgreSQL's account cannot get in.
        this.home = folder.inner("postgres").resolve("server");
        this.port = port;
        this.choice = choice;
        settings.put("listen_addresses", Ports.LOOPBACK);
        settings.put("port", Integer.toString(port));
        settings.put("unix_socket_directories", "");
        settings.put("fsync", "on");
        settings.put("synchronous_commit", "on");
        settings.put("max_connections", "200");
        settings.putAll(extraSettings);
    }

    synchronized void startIfNew() {
        if (server == null) {
            start();
        }
    }

    synchronized void start() {
        if (isRunning()) {
            return;
        }
        Ports.requireFree(port, "PostgreSQL");
        try {
            Path version = home.resolve("data/PG_VERSION");
            Integer dataMajor = Files.exists(version)
                    ? Integer.valueOf(Files.readString(version).strip())
                    : null;
            PostgresBinaries binaries = PostgresBinaries.choose(choice, dataMajor, folder.path());
            if (dataMajor == null) {
                initialize(binaries);
            }
            List<String> command = new ArrayList<>(List.of(binaries.program("postgres"), "-D", inHome("data")));
            settings.forEach((name, value) -> command.add("--" + name + "=" + value));
            server = launch("PostgreSQL", command, "QUIT");
            server.await(() -> Databases.takesConnections(database("postgres")));
        } catch (IOException e) {
            throw new StackException("Cannot prepare PostgreSQL's data in " + home, e);
        }
    }

    synchronized boolean isRunning() {
        return server != null && server.process().isAlive();
    }

    /** PostgreSQL's fast shutdown. */
    void stop() {
        end("INT");
    }

    /** PostgreSQL's immediate shutdown. */
    void crash() {
        end("QUIT");
    }

    Database database(String name) {
        try {
            return new Database(Databases.url(Ports.LOOPBACK, port, name), USER, Files.readString(passwordFile()));
        } catch (IOException e) {
            throw new StackException("Cannot read PostgreSQL's password", e);
        }
    }

    private synchronized void end(String signal) {
        if (server != null) {
            server.stop(signal);
        }
    }

    /** Builds the cluster under another name first, so that an interrupted first start leaves no half of one. */
    private void initialize(PostgresBinaries binaries) throws IOException {
        Programs.run(List.of("rm", "-rf", "--", home.resolve("new").toString()));
        // A temporary file starts out as its owner's only, and both copies keep that.
        Path draft = Files.writeString(
                Files.createTempFile(Files.createDirectories(home), "password", null),
                UUID.randomUUID().toString());
        Files.copy(draft, passwordFile(), StandardCopyOption.REPLACE_EXISTING);
        Path handedOver = Files.move(draft, home.resolve("password"), StandardCopyOption.REPLACE_EXISTING);
        List<String> command = new ArrayList<>(List.of(binaries.program("initdb"), "-D", inHome("new"), "-U", USER));
        command.addAll(List.of("--pwfile", inHome("password"), "--auth=scram-sha-256", "-E", "UTF8", "--no-locale"));
        if (folder.isTemporary()) {
            command.add("--no-sync");
        }
        Child initdb = launch("initdb", command, "KILL");
        if (Programs.exitCode(initdb.process()) != 0) {
            throw initdb.failure("could not create PostgreSQL's data");
        }
        Files.delete(handedOver);
        Files.move(home.resolve("new"), home.resolve("data"));
    }

    private Child launch(String name, List<String> command, String orphanSignal) {
        PostgresUser.give(home);
        ProcessBuilder builder = new ProcessBuilder(PostgresUser.command(home, command)).directory(new File("/"));
        builder.environment().keySet().removeIf(key -> key.startsWith("PG"));
        builder.environment().put("LC_ALL", "C");
        return new Child(name, builder, folder.inner("logs").resolve("postgres.log"), orphanSignal);
    }

    private String inHome(String name) {
        return PostgresUser.pathTo(home) + "/" + name;
    }

    private Path passwordFile() {
        return home.resolveSibling("password");
    }
}
