package dev.once.bench.peer;

import dev.once.BatchHandler;
import dev.once.Event;
import dev.once.bench.Bench;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.springframework.jdbc.core.JdbcTemplate;

/** The usual ways to consume without doubling an effect, each with the thread count and poll size that suit it. */
public final class Peers {
    // "select" and not "values", which the driver would rewrite into statements that give no count for each row.
    private static final String CLAIM =
            "insert into public.processed_event (consumer, event_id) select 'bench', ? on conflict do nothing";

    private Peers() {}

    /** A transaction a record: insert into {@code processed_event}, then the write. */
    public static Peer textbook(Bench bench, Writes writes) {
        return new Peer(bench, 8, 500, false, (jdbc, transaction) -> events -> {
            for (PeerEvent event : events) {
                transaction.executeWithoutResult(status -> {
                    if (jdbc.update(CLAIM, event.id()) == 1) {
                        writes.apply(jdbc, List.of(event));
                    }
                });
            }
        });
    }

    /** Eventuate Tram's SQL duplicate detector around the same write. */
    public static Peer library(Bench bench, Writes writes) {
        return new Peer(bench, 8, 500, false, (jdbc, transaction) -> {
            Eventuate detector = new Eventuate(jdbc, transaction);
            return events ->
                    events.forEach(event -> detector.once(event.id(), () -> writes.apply(jdbc, List.of(event))));
        });
    }

    /**
     * A transaction a poll, and {@code executeBatch} for each statement. With {@code rewritesInserts} the driver also
     * merges plain inserts into statements of many rows.
     */
    public static Peer handTuned(Bench bench, Writes writes, boolean rewritesInserts) {
        return new Peer(
                bench,
                2,
                40_000,
                rewritesInserts,
                (jdbc, transaction) ->
                        events -> transaction.executeWithoutResult(status -> writes.apply(jdbc, claim(jdbc, events))));
    }

    /** One of the shop's own handlers with no deduplication: the ceiling. */
    public static <T> Peer noLedger(Bench bench, Class<T> type, Function<JdbcTemplate, BatchHandler<T>> handlers) {
        return new Peer(bench, 2, 40_000, false, (jdbc, transaction) -> {
            BatchHandler<T> handler = handlers.apply(jdbc);
            return events -> transaction.executeWithoutResult(status -> {
                List<Event<T>> batch = events.stream()
                        .map(event -> new Event<>(
                                event.id(),
                                "",
                                "",
                                event.time(),
                                null,
                                event.partition(),
                                event.offset(),
                                type.cast(event.data())))
                        .toList();
                BatchHandler.Fold<T> fold = handler.load(batch);
                batch.forEach(fold::apply);
                fold.store();
            });
        });
    }

    /** Claims in the order of the index, and returns the new events in their own order. */
    private static List<PeerEvent> claim(JdbcTemplate jdbc, List<PeerEvent> events) {
        List<PeerEvent> sorted = new ArrayList<>(events);
        sorted.sort(Comparator.comparing(PeerEvent::id));
        int[] inserted = Batches.run(jdbc, CLAIM, sorted, (insert, event) -> insert.setString(1, event.id()));
        Set<String> claimed = new HashSet<>(2 * events.size());
        for (int i = 0; i < inserted.length; i++) {
            if (inserted[i] == 1) {
                claimed.add(sorted.get(i).id());
            }
        }
        return events.stream().filter(event -> claimed.remove(event.id())).toList();
    }
}
