package dev.once.console.status;

import dev.once.console.host.Host;
import dev.once.console.host.Ticker;
import dev.once.internal.batch.Tally;
import dev.once.internal.inbox.PartitionLag;
import dev.once.internal.inbox.RunningConsumer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Adds this instance's counts to the shared ones each second. While nothing happens, it writes nothing. */
public final class ActivityRecorder extends Ticker {

    private record Written(Tally tally, long minute, long lag) {}

    private final Host host;
    private final Activity activity;
    private final Map<String, Written> written = new HashMap<>();

    public ActivityRecorder(Host host) {
        super("once-activity");
        this.host = host;
        this.activity = new Activity(host);
    }

    @Override
    protected Duration tick() {
        host.consumers().all().forEach(this::record);
        return Duration.ofSeconds(1);
    }

    @Override
    protected void finish() {
        host.consumers().all().forEach(this::record);
    }

    private void record(RunningConsumer consumer) {
        String name = consumer.definition().name();
        Written before = written.getOrDefault(name, new Written(Tally.ZERO, 0, 0));
        Written now = new Written(
                consumer.tally(),
                Instant.now().getEpochSecond() / 60,
                consumer.lag().stream().mapToLong(PartitionLag::lag).sum());
        Tally news = new Tally(
                now.tally.applied() - before.tally.applied(),
                now.tally.duplicate() - before.tally.duplicate(),
                now.tally.ignored() - before.tally.ignored(),
                now.tally.parked() - before.tally.parked());
        if (news.records() > 0 || now.lag > (now.minute == before.minute ? before.lag : 0)) {
            activity.add(name, news, now.lag);
            written.put(name, now);
        }
    }
}
