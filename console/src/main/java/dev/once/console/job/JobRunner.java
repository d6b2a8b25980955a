package dev.once.console.job;

import dev.once.console.host.Ticker;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes jobs, runs each on a thread, and holds their leases. A job whose lease runs out goes to the next who asks. */
public final class JobRunner extends Ticker {
    // Each takes a connection or two from the pool that live traffic needs.
    private static final int AT_ONCE = 2;

    private final Jobs jobs;
    private final Work work;
    private final Map<Attempt, Thread> attempts = new HashMap<>();

    public JobRunner(Jobs jobs, Work work) {
        super("once-jobs");
        this.jobs = jobs;
        this.work = work;
    }

    @Override
    protected Duration tick() {
        for (Attempt attempt : List.copyOf(attempts.keySet())) {
            String end = attempt.end();
            if (end != null) {
                jobs.finish(attempt.job(), attempt.progress(), end);
                attempts.remove(attempt);
            } else if (!jobs.renew(attempt.job(), attempt.progress())) {
                attempt.halt();
            }
        }
        if (attempts.size() < AT_ONCE) {
            jobs.take().ifPresent(this::begin);
        }
        return Duration.ofMillis(attempts.isEmpty() ? 2_000 : 250);
    }

    @Override
    protected void finish() {
        attempts.keySet().forEach(Attempt::halt);
        attempts.forEach((attempt, thread) -> {
            await(thread);
            String end = attempt.end();
            if (end == null || end.equals("cancelled")) {
                jobs.release(attempt.job(), attempt.progress());
            } else {
                jobs.finish(attempt.job(), attempt.progress(), end);
            }
        });
        attempts.clear();
    }

    private void begin(Job job) {
        // After an outage, this instance may be the one that takes over from itself.
        attempts.keySet().stream()
                .filter(earlier -> earlier.job().id().equals(job.id()))
                .forEach(Attempt::halt);
        Attempt attempt = new Attempt(job, work);
        attempts.put(attempt, daemon("once-job-" + job.id(), () -> {
            attempt.run();
            wake();
        }));
    }
}
