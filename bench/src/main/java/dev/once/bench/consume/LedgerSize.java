package dev.once.bench.consume;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Sql;
import dev.once.bench.Workload;
import dev.once.bench.drain.Drain;
import dev.once.bench.drain.Reader;
import dev.once.bench.drain.ShopTables;
import dev.once.bench.peer.LikeWrites;
import dev.once.bench.peer.Peers;
import dev.once.stack.Database;

/** The ledger on disk, with its indexes, for ids of 36 characters. */
public final class LedgerSize implements Workload {

    @Override
    public String name() {
        return "ledger-size";
    }

    @Override
    public void run(Bench bench) throws Exception {
        Drain likes = Samples.likes(bench, bench.size(Samples.LIKES / 2));
        bench.compare(
                        name(),
                        "bytes an event",
                        size(likes, "once", Likes.once(bench), "once.processed_event"),
                        size(
                                likes,
                                "hand-tuned",
                                Peers.handTuned(bench, new LikeWrites(), true),
                                "public.processed_event"))
                .atMost("once", 160);
    }

    private static Contender size(Drain likes, String name, Reader reader, String table) {
        return new Contender(name, warmUp -> {
            if (warmUp) {
                return 0;
            }
            Database database = ShopTables.create(likes.bench().stack());
            Drain.reading(reader, likes.feed()).then(likes.check()).run(database);
            double bytes = Sql.number(database, "select pg_total_relation_size('" + table + "')");
            long rows = Sql.number(database, "select count(*) from " + table);
            Sql.drop(likes.bench().stack(), database);
            return bytes / rows;
        });
    }
}
