package dev.once.shop.consumer.like;

import dev.once.BatchHandler;
import dev.once.Event;
import dev.once.Outcome;
import dev.once.shop.consumer.like.LikeTables.Change;
import dev.once.shop.model.LikeEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.JdbcOperations;
import org.springframework.stereotype.Component;

/** Keeps each pair's latest word, and moves a product's count only on a real change. */
@Component
public class LikeHandler implements BatchHandler<LikeEvent> {
    private final LikeTables tables;

    public LikeHandler(JdbcOperations jdbc) {
        this.tables = new LikeTables(jdbc);
    }

    // A like is always applied, whatever is stored, so the batch is folded first and only its winners are looked up.
    @Override
    public Fold<LikeEvent> load(List<Event<LikeEvent>> events) {
        Map<Pair, Like> latest = new HashMap<>(events.size() * 2);
        return new Fold<>() {
            @Override
            public Outcome apply(Event<LikeEvent> event) {
                Like like = Like.of(event.data(), event.time(), event.partition(), event.offset());
                latest.merge(Pair.of(event.data()), like, (known, next) -> next.over(known));
                return Outcome.APPLIED;
            }

            @Override
            public void store() {
                if (!latest.isEmpty()) {
                    tables.write(changes(latest));
                }
            }
        };
    }

    private List<Change> changes(Map<Pair, Like> latest) {
        List<Map.Entry<Pair, Like>> sorted = new ArrayList<>(latest.entrySet());
        sorted.sort(Map.Entry.comparingByKey());
        Map<Pair, Like> stored =
                tables.read(sorted.stream().map(Map.Entry::getKey).toList());
        List<Change> changes = new ArrayList<>(sorted.size());
        for (Map.Entry<Pair, Like> entry : sorted) {
            Like before = stored.get(entry.getKey());
            Like after = entry.getValue().over(before);
            if (!after.equals(before)) {
                changes.add(new Change(entry.getKey(), before, after));
            }
        }
        return changes;
    }
}
