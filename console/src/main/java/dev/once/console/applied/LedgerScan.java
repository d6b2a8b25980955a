package dev.once.console.applied;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.console.filter.Filter;
import dev.once.console.host.Host;
import dev.once.console.web.Refusal;
import dev.once.internal.parking.Selection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the applied events of a ledger that has no index for it. It goes by ranges of pages, each in a transaction of its
 * own, so that a slow download holds no snapshot and no connection. Rows lie in the order of their arrival, except where
 * pruning has freed space.
 */
final class LedgerScan {
    private static final int PAGES_A_STEP = 256;

    private static final String EXTENT = """
            select pg_relation_size('once.processed_event') / current_setting('block_size')::int,
                   pg_relation_filenode('once.processed_event')::bigint
            """;

    // "offset 0" keeps the planner from reading all parked rows anew for each step.
    private static final String STEP = """
            select consumer, source, event_id, type, key_tag, processed_at, topic, partition, record_offset
            from once.processed_event e join once.origin o on o.id = e.origin
            where %s
              and not exists (select from once.parked_event p where p.ledger_key = e.key and p.claimed offset 0)
              and not exists (select from once.closed_record c where c.ledger_key = e.key and c.claimed offset 0)
            order by %s
            """;

    /** A key of over 64 bytes is kept only as a digest, which is shown in hex, as is a key that is not text. */
    record Event(
            String service,
            String consumer,
            String source,
            String eventId,
            @Nullable String type,
            @Nullable String key,
            Instant appliedAt,
            @Nullable String topic,
            @Nullable Integer partition,
            @Nullable Long offset) {}

    private record Extent(long pages, long file) {}

    private final Host host;
    private final Selection selection;
    private final Extent extent;

    LedgerScan(Host host, Filter filter) {
        this.host = host;
        this.selection = selection(filter);
        this.extent = extent();
    }

    List<Event> latest(int limit) {
        List<Event> events = new ArrayList<>();
        for (long end = extent.pages; end > 0 && events.size() < limit; end -= PAGES_A_STEP) {
            events.addAll(
                    step(Math.max(0, end - PAGES_A_STEP), end, "processed_at desc, record_offset desc limit " + limit));
        }
        return events.stream().limit(limit).toList();
    }

    void forEach(Consumer<Event> each) {
        for (long start = 0; start < extent.pages; start += PAGES_A_STEP) {
            step(start, start + PAGES_A_STEP, "processed_at, record_offset").forEach(each);
        }
        if (extent().file != extent.file) {
            throw new Refusal(409, "The ledger's table was rewritten during the export. Run it again.");
        }
    }

    private static Selection selection(Filter filter) {
        Selection selection = Selection.ALL.type(filter.get("type")).key(filter.get("key"));
        for (String consumer : filter.all("consumer")) {
            selection = selection.and("consumer = ?", consumer);
        }
        Instant since = filter.time("since");
        Instant until = filter.time("until");
        selection = since == null ? selection : selection.and("processed_at >= ?", since.atOffset(ZoneOffset.UTC));
        return until == null ? selection : selection.and("processed_at < ?", until.atOffset(ZoneOffset.UTC));
    }

    private Extent extent() {
        return host.query(EXTENT, (row, n) -> new Extent(row.getLong(1), row.getLong(2)))
                .get(0);
    }

    private List<Event> step(long firstPage, long endPage, String order) {
        Selection rows = selection.and("e.ctid >= '(" + firstPage + ",0)' and e.ctid < '(" + endPage + ",0)'");
        return host.query(
                STEP.formatted(rows.condition(), order),
                (row, n) -> event(row),
                rows.parameters().toArray());
    }

    private Event event(ResultSet row) throws SQLException {
        byte[] key = row.getBytes("key_tag");
        return new Event(
                host.name(),
                row.getString("consumer"),
                row.getString("source"),
                row.getString("event_id"),
                row.getString("type"),
                key == null ? null : keyText(key),
                Host.instant(row, "processed_at"),
                row.getString("topic"),
                row.getObject("partition", Integer.class),
                row.getObject("record_offset", Long.class));
    }

    private static String keyText(byte[] tag) {
        String text = new String(tag, UTF_8);
        return text.indexOf(0xFFFD) < 0 ? text : "0x" + HexFormat.of().formatHex(tag);
    }
}
