package dev.once.internal.inbox;

import dev.once.internal.batch.BatchResult;
import dev.once.internal.database.Failures;
import dev.once.internal.parking.ParkedPages.Extent;
import dev.once.internal.position.Standing;
import dev.once.internal.position.Trouble;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether this instance may consume. An operator closes it for all instances, and a bad release closes it for this one. */
final class Gate {
    private static final Logger LOG = LoggerFactory.getLogger(Gate.class);

    private final String consumer;
    private final ConsumerSettings settings;
    private boolean paused;
    private @Nullable String stoppedBy;
    private long resumes = -1;
    private int failuresInARow;
    private long parkedRows;
    private long parkedBytes;

    Gate(String consumer, ConsumerSettings settings) {
        this.consumer = consumer;
        this.settings = settings;
    }

    synchronized boolean isOpen() {
        return !paused && stoppedBy == null;
    }

    synchronized void follow(Standing standing) {
        paused = standing.paused();
        if (standing.resumes() != resumes && resumes >= 0) {
            stoppedBy = null;
            failuresInARow = 0;
        }
        resumes = standing.resumes();
    }

    synchronized void pause() {
        paused = true;
    }

    /** For a failure that is neither an event's nor the surroundings'. */
    synchronized void stop(Throwable cause) {
        LOG.error("Consumer {} stops", consumer, Failures.withoutMessages(cause));
        stoppedBy = "its work ended in " + Failures.name(cause);
    }

    synchronized void parkedIs(Extent parked) {
        parkedRows = parked.rows();
        parkedBytes = parked.bytes();
    }

    /** Counts a live batch against the limits. */
    synchronized void count(BatchResult result) {
        failuresInARow = result.applied() > 0 ? 0 : failuresInARow + result.failed();
        parkedRows += result.parked();
        parkedBytes += result.parkedBytes();
        if (failuresInARow >= settings.maxFailures()) {
            stoppedBy = String.format(
                    Locale.ROOT, "%,d events in a row failed in their handler, as after a bad release", failuresInARow);
        } else if (result.parked() > 0
                && (parkedRows >= settings.maxParked()
                        || parkedBytes >= settings.maxParkedSize().toBytes())) {
            stoppedBy = String.format(
                    Locale.ROOT, "%,d records of %,d bytes are parked, which is its limit", parkedRows, parkedBytes);
        }
    }

    synchronized @Nullable Trouble trouble() {
        String resume = "once resume --consumer " + consumer;
        if (stoppedBy != null) {
            return Trouble.of(
                    Trouble.Kind.STOPPED,
                    "%s stopped: %s. Mend the cause, then restart the service or run: %s"
                            .formatted(consumer, stoppedBy, resume));
        }
        return paused ? Trouble.of(Trouble.Kind.PAUSED, consumer + " is paused. To go on: " + resume) : null;
    }
}
