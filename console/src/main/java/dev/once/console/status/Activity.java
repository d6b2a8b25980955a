package dev.once.console.status;

import dev.once.console.host.Host;
import dev.once.internal.batch.Tally;
import java.time.Instant;
import java.util.List;
import java.util.function.ToLongFunction;

/** Each consumer's counts by the minute, which all instances add to. */
final class Activity {
    private static final String ADD = """
            insert into once.activity as a values (?, date_trunc('minute', now()), ?, ?, ?, ?, ?)
            on conflict (consumer, minute) do update
            set applied = a.applied + excluded.applied, duplicate = a.duplicate + excluded.duplicate,
                ignored = a.ignored + excluded.ignored, parked = a.parked + excluded.parked,
                lag = greatest(a.lag, excluded.lag)
            """;

    private static final String FORGET =
            "delete from once.activity where consumer = ? and minute < now() - interval '1 day'";

    private static final String LAST_HOUR = """
            select minute, least(60, extract(epoch from now() - minute)) as seconds, applied, duplicate, ignored, parked, lag
            from generate_series(date_trunc('minute', now()) - interval '59 minutes', now(), interval '1 minute') minute
                left join (select * from once.activity where consumer = ? and minute > now() - interval '1 hour') a using (minute)
            order by minute
            """;

    /** Of the last minute, only some seconds have passed. */
    record Minute(Instant start, double seconds, Tally counts, long lag) {}

    private final Host host;

    Activity(Host host) {
        this.host = host;
    }

    void add(String consumer, Tally counts, long lag) {
        var jdbc = host.database().jdbc();
        host.database().run(() -> {
            jdbc.update(ADD, consumer, counts.applied(), counts.duplicate(), counts.ignored(), counts.parked(), lag);
            jdbc.update(FORGET, consumer);
        });
    }

    List<Minute> lastHour(String consumer) {
        return host.query(
                LAST_HOUR,
                (row, n) -> new Minute(
                        Host.instant(row, "minute"),
                        row.getDouble("seconds"),
                        new Tally(
                                row.getLong("applied"),
                                row.getLong("duplicate"),
                                row.getLong("ignored"),
                                row.getLong("parked")),
                        row.getLong("lag")),
                consumer);
    }

    /** Over the last 60 seconds, taking the minute before this one to have been even. */
    static long perMinute(List<Minute> minutes, ToLongFunction<Tally> count) {
        Minute current = minutes.get(minutes.size() - 1);
        Minute before = minutes.get(minutes.size() - 2);
        return count.applyAsLong(current.counts())
                + Math.round(count.applyAsLong(before.counts()) * (1 - current.seconds() / 60));
    }
}
