package dev.once.bench;

import com.sun.management.OperatingSystemMXBean;
import dev.once.stack.Stack;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.text.ParseException;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** Says where the time went between its creation and its close: processor use always, SQL and Java on request. */
public final class Profile implements AutoCloseable {
    private static final OperatingSystemMXBean SYSTEM =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

    private static final String COSTLIEST = """
            select format('%8s ms %5s planning %7s calls %9s rows %5s MB WAL  %s', total_exec_time::bigint,
                          total_plan_time::bigint, calls, rows,
                          (wal_bytes / 1e6)::bigint, left(regexp_replace(query, '\\s+', ' ', 'g'), 90))
            from pg_stat_statements order by total_exec_time + total_plan_time desc limit 12
            """;

    private final @Nullable JdbcTemplate statements;
    private final @Nullable Recording recording;
    private final long began;
    private final long processorTime;
    private final long compileTime = WarmUp.compileMillis();

    Profile(Options options, Stack stack, String name) {
        statements = options.statements ? Sql.on(stack.database("postgres")) : null;
        if (statements != null) {
            statements.execute("create extension if not exists pg_stat_statements; select pg_stat_statements_reset()");
        }
        recording = record(options, name);
        began = System.nanoTime();
        processorTime = SYSTEM.getProcessCpuTime();
        SYSTEM.getCpuLoad();
    }

    @Override
    public void close() {
        System.err.printf(
                "  %.1f s, machine %.0f%% busy, %.1f processor seconds in this JVM, %.1f s compiling%n",
                (System.nanoTime() - began) / 1e9,
                100 * SYSTEM.getCpuLoad(),
                (SYSTEM.getProcessCpuTime() - processorTime) / 1e9,
                (WarmUp.compileMillis() - compileTime) / 1e3);
        if (recording != null) {
            recording.stop();
            recording.close();
        }
        if (statements != null) {
            statements.queryForList(COSTLIEST, String.class).forEach(System.err::println);
        }
    }

    /** Starting the first recording throws compiled code away, so one runs from before the warm-up. */
    static void prepare(Options options) {
        var unused = record(options, "whole-run");
    }

    private static @Nullable Recording record(Options options, String name) {
        if (options.recordings == null) {
            return null;
        }
        try {
            Recording recording = new Recording(Configuration.getConfiguration("profile"));
            recording.setDestination(Files.createDirectories(options.recordings).resolve(name + ".jfr"));
            recording.start();
            return recording;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (ParseException e) {
            throw new IllegalStateException(e);
        }
    }
}
