package dev.once.internal.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.Outbox;
import dev.once.internal.cause.Cause;
import dev.once.internal.database.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import tools.jackson.databind.json.JsonMapper;

/** Makes a message of a send: checks it, and gives it its id, time and cause. */
final class TransactionalOutbox implements Outbox {
    private static final int MAX_DATA_BYTES = 8 << 20;
    private static final int MAX_TYPE_LENGTH = 255;
    private static final boolean HAS_WEB_LAYER = Stream.of(
                    "jakarta.servlet.http.HttpServletRequest",
                    "org.springframework.web.context.request.RequestContextHolder")
            .allMatch(name -> ClassUtils.isPresent(name, TransactionalOutbox.class.getClassLoader()));

    private final Routes routes;
    private final Transactions transactions;
    private final JsonMapper json;

    TransactionalOutbox(Routes routes, Transactions transactions, JsonMapper json) {
        this.routes = routes;
        this.transactions = transactions;
        this.json = json;
    }

    @Override
    public List<UUID> sendToEach(List<String> destinations, String type, @Nullable String key, Object data) {
        List<Route> chosen = new ArrayList<>(destinations.size());
        destinations.forEach(destination -> chosen.add(routes.get(destination)));
        Assert.isTrue(
                !type.isBlank() && type.length() <= MAX_TYPE_LENGTH && Text.isStorable(type),
                "A message's type is 1 to " + MAX_TYPE_LENGTH + " characters of text");
        Assert.notNull(data, "A message needs data");
        byte[] body = json.writeValueAsBytes(data);
        if (body.length > MAX_DATA_BYTES) {
            throw new IllegalArgumentException("A %s message for %s has %d bytes of data, and the limit is 8 MiB"
                    .formatted(type, String.join(", ", destinations), body.length));
        }
        Instant time = Instant.now();
        Cause cause = Cause.current();
        byte[] keyBytes = key == null ? null : key.getBytes(UTF_8);
        TraceContext trace = trace(cause);
        List<UUID> ids = new ArrayList<>(chosen.size());
        for (int i = 0; i < chosen.size(); i++) {
            Route route = chosen.get(i);
            String destination = destinations.get(i);
            UUID id = cause == null
                    ? MessageIds.random(time)
                    : MessageIds.derived(
                            routes.source(), cause.ledgerKey(), destination, type, cause.nextPlace(destination, type));
            transactions.add(new NewMessage(
                    id,
                    time,
                    route.name(),
                    type,
                    keyBytes,
                    body,
                    cause == null ? null : cause.ledgerKey(),
                    trace,
                    cause != null && cause.followsRestore() && !route.deduplicates()));
            ids.add(id);
        }
        return ids;
    }

    @Override
    public void flush() {
        transactions.flush();
    }

    @Override
    public boolean has(String destination) {
        return routes.has(destination);
    }

    private static @Nullable TraceContext trace(@Nullable Cause cause) {
        if (cause != null) {
            return TraceContext.of(cause.traceParent(), cause.traceState());
        }
        return HAS_WEB_LAYER ? ServletTrace.current() : null;
    }
}
