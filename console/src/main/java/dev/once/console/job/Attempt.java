package dev.once.console.job;

import dev.once.console.filter.Filter;
import dev.once.internal.batch.Setback;
import dev.once.internal.database.Failures;
import dev.once.internal.repair.RebuildRefused;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This instance's work on one job. It writes nothing itself: the runner saves its progress and its end. */
final class Attempt implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);
    private static final String CUT_SHORT =
            "It was cut short, and its filter may match other things by now. Start again with a dry run.";

    private final Job job;
    private final Work work;
    private final CountDownLatch halt = new CountDownLatch(1);
    private volatile Jobs.Progress progress;
    private volatile @Nullable String end;
    private boolean heededHalt;

    Attempt(Job job, Work work) {
        this.job = job;
        this.work = work;
        this.progress = new Jobs.Progress(job.done(), job.total(), job.outcome(), null);
    }

    Job job() {
        return job;
    }

    Jobs.Progress progress() {
        return progress;
    }

    /** The job's last status, or null while it runs. */
    @Nullable
    String end() {
        return end;
    }

    void halt() {
        halt.countDown();
    }

    @Override
    public void run() {
        try {
            end = job.cancelling() ? "cancelled" : persist(Filter.ofQuery(job.filter()));
        } catch (InterruptedException e) {
            end = fail("Its thread was interrupted.");
        } catch (IllegalArgumentException | RebuildRefused e) {
            end = fail(String.valueOf(e.getMessage()));
        } catch (RuntimeException | Error e) {
            LOG.error("Job {} failed", job.id(), Failures.withoutMessages(e));
            end = fail(Failures.describe(e));
        }
    }

    /** Waits out failures of the surroundings for as long as it takes, as a consumer does. */
    private String persist(Filter filter) throws InterruptedException {
        boolean repeatable = work.isRepeatable(job.action());
        if (job.attempts() > 1 && !repeatable) {
            return fail(CUT_SHORT);
        }
        for (long pause = 1; ; pause = Math.min(30, 2 * pause)) {
            try {
                runThrough(filter);
                return heededHalt ? "cancelled" : "done";
            } catch (RuntimeException e) {
                if (!(e instanceof Setback
                        || Failures.isNetwork(e)
                        || Failures.of(e, List.of()) != Failures.Kind.OWN)) {
                    throw e;
                }
                if (!repeatable) {
                    return fail(Failures.name(e) + ". " + CUT_SHORT);
                }
                progress = progress.with("Waiting to try again after " + Failures.name(e) + ".");
            }
            if (halt.await(pause, TimeUnit.SECONDS)) {
                return "cancelled";
            }
        }
    }

    private void runThrough(Filter filter) {
        Outcome before = progress.outcome();
        Outcome outcome = work.carryOut(job.action(), filter, (soFar, done, total) -> {
            progress = new Jobs.Progress(done, total, before == null ? soFar : soFar.after(before), null);
            heededHalt = halt.getCount() == 0;
            return !heededHalt;
        });
        progress = new Jobs.Progress(
                progress.done(), progress.total(), before == null ? outcome : outcome.after(before), null);
    }

    private String fail(String why) {
        progress = progress.with(why);
        return "failed";
    }
}
