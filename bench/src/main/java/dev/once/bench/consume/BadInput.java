package dev.once.bench.consume;

import dev.once.BatchHandler;
import dev.once.Event;
import dev.once.Outcome;
import dev.once.bench.Bench;
import dev.once.bench.Sql;
import dev.once.bench.Workload;
import dev.once.bench.drain.Drain;
import dev.once.bench.drain.Feed;
import dev.once.bench.drain.Feed.Entry;
import dev.once.bench.drain.OnceReader;
import dev.once.bench.drain.Step;
import dev.once.shop.consumer.like.LikeHandler;
import dev.once.shop.model.EventType;
import dev.once.shop.model.LikeEvent;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;

/** Likes among which some are malformed, some fail in the handler, or beside many keys that are parked already. */
public final class BadInput implements Workload {
    private static final int PARKED_KEYS = 50_000;
    private static final String NOT_A_NUMBER = "\"someone\"";
    private static final String REFUSED_USER = "-1";

    @Override
    public String name() {
        return "bad-input";
    }

    @Override
    public void run(Bench bench) throws Exception {
        int records = bench.size(Samples.LIKES / 2);
        Drain clean = Samples.likes(bench, records);
        OnceReader once = Likes.once(bench);
        OnceReader ordered = OnceReader.of(
                bench,
                (consumer, beans) -> consumer.onBatch(
                        EventType.classesOf(LikeEvent.class), new LikeHandler(beans.getBean(JdbcTemplate.class))));
        Feed parked = Samples.publish(
                bench, IntStream.rangeClosed(1, PARKED_KEYS).mapToObj(n -> like(n, "-" + n, NOT_A_NUMBER)));
        Drain besideParked = new Drain(bench, clean.feed(), clean.check().then(parks("malformed", PARKED_KEYS)));
        bench.compare(
                        name(),
                        Drain.UNIT,
                        clean.by("clean", once),
                        spoiled(bench, clean, 100, NOT_A_NUMBER, "malformed").by("malformed", once),
                        spoiled(bench, clean, 1_000, REFUSED_USER, "failed")
                                .by("failing", Likes.once(bench, BadInput::refusingAUser)),
                        besideParked.after(Drain.reading(once, parked)).by("parked", once),
                        besideParked.after(Drain.reading(ordered, parked)).by("parked-ordered", ordered))
                .atLeast("malformed", 0.7, "clean")
                .atLeast("failing", 0.25, "clean")
                .atLeast("parked", 0.85, "clean")
                .atLeast("parked-ordered", 0.85, "clean")
                .note(
                        "1% malformed; 0.1% failing; 50,000 other keys parked, also for a consumer that keeps key order.");
    }

    /** The clean records with one bad like after every so many. */
    private static Drain spoiled(Bench bench, Drain clean, int every, String user, String reason) {
        long records = clean.feed().records();
        AtomicLong seen = new AtomicLong();
        Stream<Entry> entries = Samples.of(bench).likes(records).mapMulti((event, next) -> {
            next.accept(Entry.of(event));
            if (seen.incrementAndGet() % every == 0) {
                next.accept(like(seen.get(), event.data().key(), user));
            }
        });
        return new Drain(bench, Samples.publish(bench, entries), clean.check().then(parks(reason, records / every)));
    }

    private static Step parks(String reason, long records) {
        return database ->
                Sql.expect(database, "select count(*) from once.parked_event where reason = '" + reason + "'", records);
    }

    private static Entry like(long number, String product, String user) {
        String json = "{\"eventId\":\"bad-%d\",\"type\":\"like.added\",\"userId\":%s,\"productId\":%s}"
                .formatted(number, user, product);
        return new Entry(product, json.getBytes(StandardCharsets.UTF_8), List.of());
    }

    private static BatchHandler<LikeEvent> refusingAUser(BatchHandler<LikeEvent> handler) {
        return events -> {
            BatchHandler.Fold<LikeEvent> fold = handler.load(events);
            return new BatchHandler.Fold<>() {
                @Override
                public Outcome apply(Event<LikeEvent> event) {
                    if (event.data().userId() < 0) {
                        throw new IllegalStateException("No such user");
                    }
                    return fold.apply(event);
                }

                @Override
                public void store() {
                    fold.store();
                }
            };
        };
    }
}
