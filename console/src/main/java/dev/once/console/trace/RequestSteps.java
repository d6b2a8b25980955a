package dev.once.console.trace;

import dev.once.console.host.Host;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** The HTTP requests whose keys are still kept. */
final class RequestSteps {
    private static final String FIND = """
            select id, idempotency_key, caller, method, path, status, resource_type, resource_id, response_code,
                   left(response_body, 4000) as response_body, message_ids, created_at
            from once.idempotency_key where %s limit 20
            """;

    record Request(UUID id, Step step, List<UUID> messages) {}

    private final Host host;

    RequestSteps(Host host) {
        this.host = host;
    }

    List<Request> withKey(String key) {
        return host.query(FIND.formatted("idempotency_key = ?"), (row, n) -> request(row), key);
    }

    List<Request> thatSent(UUID message) {
        return host.query(FIND.formatted("message_ids @> array[?::uuid]"), (row, n) -> request(row), message);
    }

    private Request request(ResultSet row) throws SQLException {
        String resource = row.getString("resource_type");
        Array messages = row.getArray("message_ids");
        Step step = new Step(
                        Host.instant(row, "created_at"),
                        host.name(),
                        "request",
                        row.getString("status").toLowerCase(Locale.ROOT),
                        row.getString("method") + " " + row.getString("path") + " answered "
                                + row.getInt("response_code"))
                .fact("idempotency key", row.getString("idempotency_key"))
                .fact("caller", row.getString("caller"))
                .fact("resource", resource == null ? null : resource + " " + row.getString("resource_id"))
                .content("Answer", row.getString("response_body"));
        return new Request(
                row.getObject("id", UUID.class),
                step,
                messages == null ? List.of() : List.of((UUID[]) messages.getArray()));
    }
}
