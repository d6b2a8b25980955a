package dev.once.cli.operator;

import dev.once.cli.Failure;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The commands about what operators have asked for: jobs and the audit log. */
@SuppressWarnings("NullAway.Init")
public abstract class History extends OperatorCommand {

    /** The latest first, over all services. */
    final void list(List<Service> services, Query query, String field, String time, String... columns) {
        List<JsonNode> rows = services.stream()
                .flatMap(service -> service.get(spec.name(), query).path(field).valueStream())
                .sorted(Comparator.comparing(
                                (JsonNode row) -> Instant.parse(row.path(time).asString()))
                        .reversed())
                .toList();
        ObjectNode listing = Json.object();
        listing.putArray(field).addAll(rows);
        if (json) {
            screen().json(listing);
        } else if (rows.isEmpty()) {
            screen().line("There are no " + field + ".");
        } else {
            screen().table(listing.path(field), columns);
        }
    }

    /** Finds the job's service, cancels the job if asked to, and waits for its end. */
    final JsonNode follow(List<Service> services, String id, boolean cancel) throws InterruptedException {
        Query query = Query.NONE.with("job", id);
        RuntimeException reason = Failure.wrongInput("There is no job " + id + ". See: once jobs");
        for (Service service : services) {
            JsonNode job;
            try {
                job = cancel ? service.post("cancel", query, line -> {}) : service.get("job", query);
            } catch (Failure | Service.Unreachable e) {
                reason = reason instanceof Service.Unreachable ? reason : e;
                continue;
            }
            try (Bar bar = bar()) {
                job = JobWatch.untilEnd(service, job, bar);
            }
            if (json) {
                screen().json(job);
            } else {
                screen().line(job.path("command").asString() + "  ("
                        + job.path("status").asString() + ")");
                ActionReport.printOutcome(job.path("outcome"), "", screen());
            }
            return job;
        }
        throw reason;
    }

    /** {@code once jobs}. */
    @Command(name = "jobs", description = "Lists the latest jobs, or follows one to its end.")
    public static final class Jobs extends History {
        @Parameters(paramLabel = "JOB", arity = "0..1", description = "The job to follow.")
        @Nullable
        String id;

        @Mixin
        Filters.Limit limit;

        @Override
        void run(List<Service> services, Query query) throws InterruptedException {
            if (id == null) {
                list(
                        services,
                        query,
                        "jobs",
                        "createdAt",
                        "JOB=id",
                        "STATUS=status",
                        "ASKED (UTC)=createdAt",
                        "BY=actor",
                        "COMMAND=command",
                        "RESULT=outcome/summary");
            } else {
                ActionReport.failure(follow(services, id, false)).forEach(this::complain);
            }
        }
    }

    /** {@code once cancel}. */
    @Command(name = "cancel", description = "Stops a job after its present step. What it has done stays done.")
    public static final class Cancel extends History {
        @Parameters(paramLabel = "JOB", description = "The job, as `once jobs` names it.")
        String id;

        @Override
        void run(List<Service> services, Query query) throws InterruptedException {
            follow(services, id, true);
        }
    }

    /** {@code once audit}. */
    @Command(name = "audit", description = "Lists who did what.")
    public static final class Audit extends History {
        @Mixin
        Filters.Limit limit;

        @Override
        void run(List<Service> services, Query query) {
            list(
                    services,
                    query,
                    "entries",
                    "at",
                    "TIME (UTC)=at",
                    "SERVICE=service",
                    "BY=actor",
                    "FROM=address",
                    "COMMAND=command",
                    "RESULT=result");
        }
    }
}
