package dev.once.internal.outbox;

import dev.once.internal.database.SqlArrays;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcOperations;

/**
 * A transaction's many small messages for one destination share rows, since a row and its index entries cost several
 * times as much as such a message. A topic that keeps no rows takes a bundle whole. Whatever else happens to one of its messages, the bundle
 * is first unpacked into a row for each, under the destination's lock.
 */
final class Bundles {
    /** Also the step of the table's positions: a bundle's messages have those from its own on. */
    static final int MAX_SIZE = 1024;

    private static final int MIN_SIZE = 16;
    private static final int MAX_MESSAGE_BYTES = 2000;

    // No index reaches into a bundle, so these two read one array of each. "is true" makes the planner hash the ids.
    private static final String WITH_IDS = """
             from once.message where (id in (select unnest(?::uuid[]))) is true and row_id = any(?::uuid[] || array(
                select distinct id
                from (select id, unnest(bundle_ids) as member from once.outbox where bundle_size is not null) members
                where (member in (select unnest(?::uuid[]))) is true))
            """;
    private static final String OF_EVENT = """
             from once.message where event = ? and row_id = any(array(
                select id from once.outbox where id between ? and ?
                union all
                select id from once.outbox where bundle_size is not null and ? = any(bundle_events)))
            """;

    // A row that has the id already is the same message.
    private static final String UNPACK = """
            with gone as (
                delete from once.outbox where id = any(array(
                    select id from unnest(?::bigint[]) message (at), lateral (
                        select id, position + bundle_size as beyond from once.outbox
                        where destination = ? and bundle_size is not null and position between at - %2$d and at
                        order by position desc limit 1) bundle
                    where at < beyond))
                returning id)
            insert into once.outbox (%1$s)
            select %1$s from once.message where row_id = any(array(select id from gone))
            on conflict (id) do nothing
            """.formatted(
                    "position, created_at, id, key_hash, status, destination, source, type, key, data, event, trace_parent, trace_state",
                    MAX_SIZE);
    private static final String FIRST = """
            select position from once.outbox where destination = ? and bundle_size is not null order by position limit 50
            """;

    private final JdbcOperations jdbc;
    private final String destination;

    Bundles(JdbcOperations jdbc, String destination) {
        this.jdbc = jdbc;
        this.destination = destination;
    }

    /** The messages of each row to write. Those of a destination keep their order. */
    static List<List<NewMessage>> pack(List<NewMessage> messages) {
        List<List<NewMessage>> rows = new ArrayList<>();
        Map<String, List<NewMessage>> open = new LinkedHashMap<>();
        for (NewMessage message : messages) {
            List<NewMessage> run = open.computeIfAbsent(message.destination(), name -> new ArrayList<>());
            if (message.inDoubt() || message.bytes() > MAX_MESSAGE_BYTES || messages.size() < MIN_SIZE) {
                close(run, rows);
                rows.add(List.of(message));
            } else {
                run.add(message);
                if (run.size() == MAX_SIZE) {
                    close(run, rows);
                }
            }
        }
        open.values().forEach(run -> close(run, rows));
        return rows;
    }

    private static void close(List<NewMessage> run, List<List<NewMessage>> rows) {
        if (run.size() >= MIN_SIZE) {
            rows.add(List.copyOf(run));
        } else {
            run.forEach(message -> rows.add(List.of(message)));
        }
        run.clear();
    }

    /** The messages with these ids, bundled or not. */
    static Selection messagesWith(Collection<UUID> ids) {
        return new Selection(WITH_IDS, Collections.nCopies(3, SqlArrays.uuids(ids)));
    }

    /** The messages of the event with this ledger key, bundled or not. */
    static Selection messagesOf(UUID event) {
        long prefix = MessageIds.prefix(event);
        return new Selection(OF_EVENT, List.of(event, new UUID(prefix, 0), new UUID(prefix, -1), event));
    }

    /** Gives the messages at these positions rows of their own, unless they have them. */
    void unpack(Collection<Long> positions) {
        if (!positions.isEmpty()) {
            jdbc.update(UNPACK, SqlArrays.longs(positions), destination);
        }
    }

    /** In steps, so that none meets the statement timeout. */
    void unpackAll() {
        List<Long> step;
        do {
            step = jdbc.queryForList(FIRST, Long.class, destination);
            unpack(step);
        } while (!step.isEmpty());
    }
}
