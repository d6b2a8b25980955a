package dev.once.console.action;

import dev.once.console.audit.AuditLog;
import dev.once.console.delivery.Messages;
import dev.once.console.host.Host;
import dev.once.console.job.Job;
import dev.once.console.job.JobRunner;
import dev.once.console.job.Jobs;
import dev.once.console.job.Outcome;
import dev.once.console.job.Work;
import dev.once.console.parked.ParkedEvents;
import dev.once.console.web.Endpoints;
import dev.once.console.web.Exchange;
import dev.once.console.web.Link;
import dev.once.console.web.Routes;
import dev.once.internal.database.Failures;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

/** Dry runs, which run in the request and write nothing, and the real thing, which leaves an audit row. */
public final class ActionEndpoints implements Endpoints {
    /** Up to this many rows, a dry run is quick enough to be part of a preview page. */
    private static final int QUICK = 1_000;

    private static final Work.Watcher UNWATCHED = (soFar, done, total) -> true;

    /** It has the outcome, or the job that will have it. */
    record Answer(
            String service,
            String command,
            List<ParkedEvents.Group> parkedGroups,
            List<Messages.Group> deliveryGroups,
            List<String> missing,
            List<String> warnings,
            @Nullable Outcome outcome,
            @Nullable Job job) {}

    record Preview(
            Plan plan,
            @Nullable Outcome outcome,
            String verb,
            String target,
            String rehearse,
            String job,
            boolean offered,
            boolean destructive) {}

    private final Host host;
    private final JobRunner runner;
    private final Actions actions;
    private final Jobs jobs;
    private final AuditLog audit;

    public ActionEndpoints(Host host, JobRunner runner) {
        this.host = host;
        this.runner = runner;
        this.actions = new Actions(host);
        this.jobs = new Jobs(host);
        this.audit = new AuditLog(host);
    }

    @Override
    public void addTo(Routes routes) {
        for (Action action : Action.values()) {
            routes.post("api/" + action.label(), exchange -> api(action, exchange));
            routes.post(action.label(), exchange -> confirmed(action, exchange));
            if (!action.actsAtOnce()) {
                routes.get("preview-" + action.label(), exchange -> preview(action, exchange, false));
                routes.post("preview-" + action.label(), exchange -> preview(action, exchange, true));
            }
        }
    }

    private void api(Action action, Exchange exchange) throws IOException {
        String execute =
                Objects.requireNonNullElse(exchange.parameter("execute"), Boolean.toString(action.actsAtOnce()));
        Assert.isTrue(
                execute.equals("true") || (execute.equals("false") && !action.actsAtOnce()),
                () -> "execute cannot be '" + execute + "' here.");
        Plan plan = Plan.of(host, action, exchange.filter());
        exchange.json(
                execute.equals("true")
                        ? execute(plan, exchange)
                        : answer(
                                plan, rehearse(plan, exchange.wantsLines() ? reportingTo(exchange) : UNWATCHED), null));
    }

    private void confirmed(Action action, Exchange exchange) {
        Job job = execute(Plan.of(host, action, exchange.filter()), exchange).job();
        exchange.redirect(job == null ? "" : Link.href("job", "job", job.id()));
    }

    private void preview(Action action, Exchange exchange, boolean inFull) throws IOException {
        Plan plan = Plan.of(host, action, exchange.filter());
        boolean ofTopics = action == Action.REPLAY || action == Action.REBUILD;
        boolean quick = !ofTopics && (plan.selected() <= QUICK || action.isOnMessages(plan.filter()));
        Outcome outcome = inFull || quick ? rehearse(plan, UNWATCHED) : null;
        boolean offered = outcome == null
                ? !ofTopics
                : ofTopics || plan.selected() > 0 || outcome.counts().getOrDefault("skipped", 0L) > 0;
        String verb = StringUtils.capitalize(action.label().replace('-', ' '));
        exchange.page(
                "preview",
                verb + ": preview",
                new Preview(
                        plan,
                        outcome,
                        verb,
                        Link.href(action.label(), plan.filter()),
                        Link.href("preview-" + action.label(), plan.filter()),
                        newJobId(),
                        offered,
                        action == Action.DISCARD || action == Action.SKIP));
    }

    private Outcome rehearse(Plan plan, Work.Watcher watcher) {
        plan.refuseBesideRebuild(jobs);
        return actions.run(plan.action(), plan.filter(), false, watcher);
    }

    private Answer execute(Plan plan, Exchange exchange) {
        String action = plan.action().label();
        if (plan.action().isJob()) {
            String id = Objects.requireNonNullElseGet(exchange.parameter("job"), ActionEndpoints::newJobId);
            Job job = jobs.submit(id, action, plan.filter(), plan.command(), exchange.actor());
            runner.wake();
            return answer(plan, null, job);
        }
        long entry = host.database().call(() -> audit.record(exchange.actor(), action, plan.command(), null));
        Outcome outcome;
        try {
            outcome = actions.run(plan.action(), plan.filter(), true, UNWATCHED);
        } catch (RuntimeException e) {
            host.database().run(() -> audit.conclude(entry, "failed: " + Failures.name(e)));
            throw e;
        }
        host.database().run(() -> audit.conclude(entry, String.join(" ", outcome.notes())));
        return answer(plan, outcome, null);
    }

    private Answer answer(Plan plan, @Nullable Outcome outcome, @Nullable Job job) {
        return new Answer(
                host.name(),
                plan.command(),
                plan.parkedGroups(),
                plan.deliveryGroups(),
                plan.missing(),
                plan.warnings(),
                outcome,
                job);
    }

    /** A dry run ends when its client has left. */
    private static Work.Watcher reportingTo(Exchange exchange) {
        return (soFar, done, total) -> {
            try {
                exchange.json(Map.of("done", done, "total", total));
                return true;
            } catch (IOException clientLeft) {
                return false;
            }
        };
    }

    private static String newJobId() {
        return HexFormat.of()
                .toHexDigits(ThreadLocalRandom.current().nextLong())
                .substring(4);
    }
}
