package dev.once.bench.consume;

import dev.once.bench.Bench;
import dev.once.bench.Sql;
import dev.once.bench.Workload;
import dev.once.bench.drain.Drain;
import dev.once.bench.drain.Feed;
import dev.once.bench.drain.OnceReader;
import dev.once.bench.drain.Step;
import dev.once.bench.peer.Peers;
import dev.once.cli.demo.SampleEvents;
import dev.once.shop.model.LikeAdded;
import dev.once.shop.model.LikeEvent;
import dev.once.shop.model.LikeRemoved;
import java.util.function.BiConsumer;
import org.springframework.jdbc.core.JdbcTemplate;

/** A user's handler of one event and one statement. */
public record OneEvent(
        String name, double target, Step prepare, BiConsumer<JdbcTemplate, LikeEvent> handler, String effects)
        implements Workload {
    private static final int RECORDS = 200_000;
    private static final int SHARED_ROWS = 50_000;

    public static OneEvent ownRows() {
        return new OneEvent(
                "one-event",
                5,
                Step.NONE,
                (jdbc, like) -> jdbc.update("insert into visit values (?, ?)", like.userId(), like.productId()),
                "select count(*) from visit");
    }

    /** Records are keyed by product and update a row by user, so every partition touches every row. */
    public static OneEvent sharedRows() {
        return new OneEvent(
                "one-event-shared",
                1.5,
                database -> Sql.on(database)
                        .execute("insert into tally select generate_series(0, " + SHARED_ROWS
                                + " - 1), 0; analyze tally"),
                (jdbc, like) ->
                        jdbc.update("update tally set visits = visits + 1 where id = ?", like.userId() % SHARED_ROWS),
                "select sum(visits) from tally");
    }

    @Override
    public void run(Bench bench) throws Exception {
        OnceReader once = OnceReader.of(bench, (consumer, beans) -> {
            JdbcTemplate jdbc = beans.getBean(JdbcTemplate.class);
            return consumer.on("like.added", LikeAdded.class, event -> handler.accept(jdbc, event.data()))
                    .on("like.removed", LikeRemoved.class, event -> handler.accept(jdbc, event.data()));
        });
        var textbook = Peers.textbook(
                bench, (jdbc, events) -> events.forEach(event -> handler.accept(jdbc, (LikeEvent) event.data())));
        int records = bench.size(RECORDS);
        bench.compare(
                        name,
                        Drain.UNIT,
                        drain(bench, records).by("once", once),
                        drain(bench, records / 5).by("textbook", textbook))
                .atLeast("once", target, "textbook")
                .note("The textbook peer reads the first fifth of the records.");
    }

    private Drain drain(Bench bench, int records) {
        SampleEvents samples = Samples.of(bench);
        long events = samples.likes(records).filter(event -> !event.duplicate()).count();
        Feed feed = Samples.publish(bench, samples.likes(records).map(Feed.Entry::of));
        return new Drain(bench, feed, database -> Sql.expect(database, effects, events)).after(prepare);
    }
}
