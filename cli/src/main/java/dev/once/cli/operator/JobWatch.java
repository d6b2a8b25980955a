package dev.once.cli.operator;

import java.time.Duration;
import tools.jackson.databind.JsonNode;

/** Follows a job to its end. The job does not depend on it. */
final class JobWatch {
    private static final long PATIENCE_NANOS = Duration.ofMinutes(2).toNanos();
    private static final int POLLS_BEFORE_HINT = 12;

    private JobWatch() {}

    static JsonNode untilEnd(Service service, JsonNode started, Bar bar) throws InterruptedException {
        String id = started.path("id").asString();
        JsonNode job = started;
        String said = "";
        long heard = System.nanoTime();
        for (int poll = 1; !job.hasNonNull("finishedAt"); poll++) {
            Thread.sleep(Math.min(200, 20L * poll));
            String news;
            try {
                job = service.get("job", Query.NONE.with("job", id));
                heard = System.nanoTime();
                news = job.hasNonNull("finishedAt")
                        ? ""
                        : job.path("error").stringValueOpt().orElse("");
                bar.show(job);
            } catch (Service.Unreachable e) {
                if (System.nanoTime() - heard > PATIENCE_NANOS) {
                    throw new Service.Unreachable(
                            e.getMessage() + "\nJob " + id + " goes on when an instance is back. See: once jobs " + id);
                }
                news = service.url() + " does not answer. The job goes on when an instance is back.";
            }
            if (!news.isEmpty() && !news.equals(said)) {
                bar.say(news);
                said = news;
            }
            if (poll == POLLS_BEFORE_HINT) {
                bar.say("This is job " + id + ". It goes on if you leave. To stop it: once cancel " + id);
            }
        }
        return job;
    }
}
