package dev.once.bench.consume;

import dev.once.bench.Bench;
import dev.once.bench.Workload;
import dev.once.bench.drain.Drain;
import dev.once.bench.drain.OnceReader;
import dev.once.bench.drain.Reader;
import dev.once.bench.peer.LikeWrites;
import dev.once.bench.peer.Peers;

/** Likes read a second time, so that the ledger must turn down every record. */
public final class Replay implements Workload {

    @Override
    public String name() {
        return "replay";
    }

    @Override
    public void run(Bench bench) throws Exception {
        int records = bench.size(Samples.LIKES / 2);
        Drain all = Samples.likes(bench, records);
        Drain part = Samples.likes(bench, records / 5);
        Reader once = Likes.once(bench);
        Reader handTuned = Peers.handTuned(bench, new LikeWrites(), true);
        bench.compare(
                        name(),
                        Drain.UNIT,
                        all.after(Drain.reading(once, all.feed()))
                                .after(OnceReader::rewind)
                                .by("once", once),
                        all.after(Drain.reading(handTuned, all.feed())).by("hand-tuned", handTuned),
                        part.after(Drain.reading(handTuned, part.feed()))
                                .by("textbook", Peers.textbook(bench, new LikeWrites())))
                .atLeast("once", 10, "textbook")
                .atLeast("once", 2, "hand-tuned")
                .note("The textbook peer reads the first fifth of the records.");
    }
}
