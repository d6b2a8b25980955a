package dev.once.console.job;

import dev.once.console.audit.AuditLog;
import dev.once.console.filter.CommandLine;
import dev.once.console.filter.Filter;
import dev.once.console.host.Host;
import dev.once.console.web.Exchange.Actor;
import dev.once.console.web.Refusal;
import dev.once.internal.database.Text;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.Assert;
import tools.jackson.databind.json.JsonMapper;

/** The service's jobs. Each change is one guarded statement. */
public final class Jobs {
    private static final String LEASE = "lease_until = now() + interval '10 seconds'";

    private static final String SUBMIT = """
            insert into once.job (id, service, action, consumer, filter, command, actor) values (?, ?, ?, ?, ?, ?, ?)
            on conflict do nothing
            """;
    private static final String BY_ID = "select * from once.job where service = ? and id = ?";
    private static final String OPEN =
            "select * from once.job where service = ? and finished_at is null order by created_at";
    private static final String LATEST = "select * from once.job where service = ? order by created_at desc limit ?";

    private static final String TAKE = """
            update once.job set status = 'running', attempts = attempts + 1, %s
            where id = (select id from once.job where service = ? and finished_at is null and lease_until < now()
                        order by created_at limit 1 for update skip locked)
            returning *
            """.formatted(LEASE);

    private static final String RENEW = """
            update once.job set done = ?, total = ?, outcome = ?, error = ?, %s
            where id = ? and attempts = ? and finished_at is null returning not cancelling
            """.formatted(LEASE);

    private static final String FINISH = """
            update once.job set status = ?, finished_at = now() where id = ? and attempts = ? and finished_at is null
            """;
    private static final String RELEASE = "update once.job set lease_until = '-infinity' where id = ? and attempts = ?";

    // A job that no instance has taken ends here and now.
    private static final String CANCEL = """
            update once.job set cancelling = true, status = case when attempts = 0 then 'cancelled' else status end,
                                finished_at = case when attempts = 0 then now() end
            where service = ? and id = ? and finished_at is null returning *
            """;

    /** How far an attempt has come. */
    record Progress(
            long done,
            long total,
            @Nullable Outcome outcome,
            @Nullable String error) {

        Progress with(@Nullable String newError) {
            return new Progress(done, total, outcome, newError);
        }
    }

    private final Host host;
    private final JdbcTemplate jdbc;
    private final AuditLog audit;

    public Jobs(Host host) {
        this.host = host;
        this.jdbc = host.database().jdbc();
        this.audit = new AuditLog(host);
    }

    /** Queues a job with its audit row. Asking again under the same id gives the same job. */
    public Job submit(String id, String action, Filter filter, String command, Actor actor) {
        Assert.isTrue(id.matches("[\\w-]{8,64}"), "A job's id is 8 to 64 letters, digits and hyphens.");
        host.database().run(() -> {
            if (jdbc.update(
                            SUBMIT,
                            id,
                            host.name(),
                            action,
                            filter.get("consumer"),
                            filter.query(),
                            command,
                            actor.name())
                    == 1) {
                audit.record(actor, action, command, id);
            }
        });
        return host.query(BY_ID, this::job, host.name(), id).stream()
                .filter(job -> job.action().equals(action))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        409, "Another job is in the way: it has this id, or rebuilds this consumer. See: once jobs"));
    }

    public List<Job> open() {
        return host.query(OPEN, this::job, host.name());
    }

    Job find(String id) {
        return host.query(BY_ID, this::job, host.name(), Text.excerpt(id, 64)).stream()
                .findFirst()
                .orElseThrow(() -> new Refusal(404, "There is no job " + id + "."));
    }

    List<Job> latest(int limit) {
        return host.query(LATEST, this::job, host.name(), limit);
    }

    /** A running job stops after its present step. One that has ended is left as it is. */
    Job cancel(String id, Actor actor) {
        String known = find(id).id();
        host.database().run(() -> {
            for (Job job : jdbc.query(CANCEL, this::job, host.name(), known)) {
                String command = CommandLine.of("cancel", Filter.NONE.and("id", known), false);
                audit.conclude(audit.record(actor, "cancel", command, known), "Asked the job to stop.");
                if (!job.open()) {
                    audit.concludeJob(known, "cancelled");
                }
            }
        });
        return find(id);
    }

    /** The oldest job that is queued, or whose instance has gone silent. */
    Optional<Job> take() {
        return host.query(TAKE, this::job, host.name()).stream().findFirst();
    }

    /** Returns false if the job is being cancelled, or is another instance's by now. */
    boolean renew(Job job, Progress progress) {
        return host.database().call(() -> save(job, progress));
    }

    void finish(Job job, Progress progress, String status) {
        host.database().run(() -> {
            save(job, progress);
            if (jdbc.update(FINISH, status, job.id(), job.attempts()) == 1) {
                String counts = progress.outcome == null ? "" : progress.outcome.summary();
                audit.concludeJob(
                        job.id(),
                        Stream.concat(Stream.of(status, counts), Stream.ofNullable(progress.error))
                                .filter(part -> !part.isEmpty())
                                .collect(Collectors.joining(": ")));
            }
        });
    }

    /** Lets another instance take the job at once. */
    void release(Job job, Progress progress) {
        host.database().run(() -> {
            save(job, progress);
            jdbc.update(RELEASE, job.id(), job.attempts());
        });
    }

    private boolean save(Job job, Progress progress) {
        return jdbc.query(
                        RENEW,
                        (row, n) -> row.getBoolean(1),
                        progress.done,
                        progress.total,
                        progress.outcome == null ? null : JsonMapper.shared().writeValueAsString(progress.outcome),
                        progress.error == null ? null : Text.excerpt(progress.error, 2000),
                        job.id(),
                        job.attempts())
                .contains(true);
    }

    private Job job(ResultSet row, int number) throws SQLException {
        String outcome = row.getString("outcome");
        return new Job(
                host.name(),
                row.getString("id"),
                row.getString("action"),
                row.getString("filter"),
                row.getString("command"),
                row.getString("actor"),
                row.getString("status"),
                row.getBoolean("cancelling"),
                row.getInt("attempts"),
                row.getLong("done"),
                row.getLong("total"),
                outcome == null ? null : JsonMapper.shared().readValue(outcome, Outcome.class),
                row.getString("error"),
                Host.instant(row, "created_at"),
                row.getObject("finished_at") == null ? null : Host.instant(row, "finished_at"));
    }
}
