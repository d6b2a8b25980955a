package dev.once.console.audit;

import dev.once.console.filter.Filter;
import dev.once.console.host.Host;
import dev.once.console.web.Endpoints;
import dev.once.console.web.Exchange;
import dev.once.console.web.Routes;
import dev.once.internal.database.Text;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Who did what. Writes join the caller's transaction. */
public final class AuditLog implements Endpoints {
    private static final String RECORD = """
            insert into once.audit (service, actor, address, action, command, job) values (?, ?, ?, ?, ?, ?) returning id
            """;
    private static final String CONCLUDE = "update once.audit set result = ? where id = ?";
    private static final String CONCLUDE_JOB = "update once.audit set result = ? where job = ? and result is null";
    private static final String PAGE = "select * from once.audit where service = ? and id < ? order by id desc limit ?";

    record Entry(
            String service,
            long id,
            Instant at,
            String actor,
            String address,
            String action,
            String command,
            @Nullable String job,
            @Nullable String result) {}

    record Listing(List<Entry> entries, @Nullable String next) {}

    private final Host host;

    public AuditLog(Host host) {
        this.host = host;
    }

    @Override
    public void addTo(Routes routes) {
        routes.get("api/audit", exchange -> exchange.json(list(exchange)));
        routes.get("audit", exchange -> exchange.page("audit", "Audit log", list(exchange)));
    }

    public long record(Exchange.Actor actor, String action, String command, @Nullable String job) {
        return Objects.requireNonNull(host.database()
                .jdbc()
                .queryForObject(RECORD, Long.class, host.name(), actor.name(), actor.address(), action, command, job));
    }

    public void conclude(long entry, String result) {
        host.database().jdbc().update(CONCLUDE, Text.excerpt(result, 2000), entry);
    }

    public void concludeJob(String job, String result) {
        host.database().jdbc().update(CONCLUDE_JOB, Text.excerpt(result, 2000), job);
    }

    private Listing list(Exchange exchange) {
        String after = exchange.parameter("after");
        int limit = exchange.limit();
        List<Entry> entries = host.query(
                PAGE,
                (row, n) -> new Entry(
                        host.name(),
                        row.getLong("id"),
                        Host.instant(row, "at"),
                        row.getString("actor"),
                        row.getString("address"),
                        row.getString("action"),
                        row.getString("command"),
                        row.getString("job"),
                        row.getString("result")),
                host.name(),
                after == null ? Long.MAX_VALUE : Filter.number("after", after),
                limit + 1);
        return entries.size() > limit
                ? new Listing(
                        entries.subList(0, limit),
                        Long.toString(entries.get(limit - 1).id()))
                : new Listing(entries, null);
    }
}
