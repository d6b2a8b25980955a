package dev.once.cli.demo;

import dev.once.cli.publish.Outgoing;
import dev.once.cli.publish.ShopReader;
import dev.once.internal.envelope.Reading;
import dev.once.shop.model.ShopEvent;
import dev.once.shop.model.Topics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The records of a demo, each with what it should turn out to be. This is the model's own ledger. */
final class Traffic {

    /** Gives the same records each time. */
    interface Source {
        void forEach(Consumer<Outgoing> action);
    }

    enum Kind {
        NEW_STOCK,
        NEW_OTHER,
        DUPLICATE,
        /** A known id with other data. */
        CONFLICT
    }

    private record Identity(String topic, String source, String id) {}

    private final Source source;
    private final long timestamp;
    private final ShopReader reader = new ShopReader();
    private final List<Kind> kinds = new ArrayList<>();

    /** The timestamp is the one that the records will have in Kafka. */
    Traffic(Source source, long timestamp) {
        this.source = source;
        this.timestamp = timestamp;
        Map<Identity, Long> firstSeen = new HashMap<>();
        source.forEach(record -> {
            var envelope = read(record).envelope();
            var identity = new Identity(
                    record.topic(),
                    envelope.identity().source(),
                    envelope.identity().id());
            Long first = firstSeen.putIfAbsent(identity, envelope.fingerprint());
            if (first == null) {
                kinds.add(record.topic().equals(Topics.STOCK) ? Kind.NEW_STOCK : Kind.NEW_OTHER);
            } else {
                kinds.add(first == envelope.fingerprint() ? Kind.DUPLICATE : Kind.CONFLICT);
            }
        });
    }

    long count(Kind... wanted) {
        return Set.of(wanted).stream()
                .mapToLong(kind -> Collections.frequency(kinds, kind))
                .sum();
    }

    void forEachRecord(Consumer<Outgoing> action, Kind... wanted) {
        Set<Kind> taken = Set.of(wanted);
        Iterator<Kind> kind = kinds.iterator();
        source.forEach(record -> {
            if (taken.contains(kind.next())) {
                action.accept(record);
            }
        });
    }

    void forEachEvent(BiConsumer<ShopEvent, Instant> action, Kind... wanted) {
        forEachRecord(
                record -> {
                    Reading.Valid event = read(record);
                    action.accept((ShopEvent) event.data(), event.envelope().time());
                },
                wanted);
    }

    private Reading.Valid read(Outgoing record) {
        return (Reading.Valid) reader.read(record.value(), timestamp);
    }
}
