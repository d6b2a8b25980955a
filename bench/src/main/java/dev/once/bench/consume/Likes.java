package dev.once.bench.consume;

import dev.once.BatchHandler;
import dev.once.bench.Bench;
import dev.once.bench.Workload;
import dev.once.bench.drain.Drain;
import dev.once.bench.drain.OnceReader;
import dev.once.bench.peer.LikeWrites;
import dev.once.bench.peer.Peers;
import dev.once.shop.consumer.like.LikeHandler;
import dev.once.shop.model.EventType;
import dev.once.shop.model.LikeEvent;
import java.util.function.UnaryOperator;
import org.springframework.jdbc.core.JdbcTemplate;

/** A million likes, a tenth of them duplicates, on skewed products. */
public final class Likes implements Workload {

    @Override
    public String name() {
        return "likes";
    }

    @Override
    public void run(Bench bench) throws Exception {
        int records = bench.size(Samples.LIKES);
        Drain all = Samples.likes(bench, records);
        Drain part = Samples.likes(bench, records / Samples.SLOW_PART);
        LikeWrites writes = new LikeWrites();
        bench.compare(
                        name(),
                        Drain.UNIT,
                        all.by("once", once(bench)),
                        all.by("hand-tuned", Peers.handTuned(bench, writes, true)),
                        all.by("plain-batches", Peers.handTuned(bench, writes, false)),
                        all.by("no-ledger", Peers.noLedger(bench, LikeEvent.class, LikeHandler::new)),
                        part.by("textbook", Peers.textbook(bench, writes)),
                        part.by("library", Peers.library(bench, writes)))
                .atLeast("once", 15, "textbook", "library")
                .atLeast("once", 2, "hand-tuned", "plain-batches")
                .atLeast("once", 0.55, "no-ledger")
                .note("plain-batches is hand-tuned without the driver's reWriteBatchedInserts.")
                .note(Samples.SLOW_NOTE);
    }

    static OnceReader once(Bench bench) {
        return once(bench, handler -> handler);
    }

    static OnceReader once(Bench bench, UnaryOperator<BatchHandler<LikeEvent>> around) {
        return OnceReader.of(
                bench,
                (consumer, beans) -> consumer.unordered()
                        .onBatch(
                                EventType.classesOf(LikeEvent.class),
                                around.apply(new LikeHandler(beans.getBean(JdbcTemplate.class)))));
    }
}
