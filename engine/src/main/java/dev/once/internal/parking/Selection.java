package dev.once.internal.parking;

import static dev.once.internal.database.SqlArrays.bytes;
import static dev.once.internal.database.SqlArrays.longs;

import dev.once.internal.envelope.KeyTag;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Picks rows of {@code once.parked_event}: an SQL condition and its parameters. A null filter leaves it as it is. */
public record Selection(String condition, List<Object> parameters) {
    public static final Selection ALL = new Selection("true", List.of());

    public Selection reason(@Nullable Reason reason) {
        return reason == null ? this : and("reason = ?", reason.label());
    }

    public Selection type(@Nullable String type) {
        return type == null ? this : and("type = ?", type);
    }

    public Selection key(@Nullable String key) {
        return key == null
                ? this
                : keys(List.of(Objects.requireNonNull(KeyTag.of(key.getBytes(StandardCharsets.UTF_8)))));
    }

    public Selection since(@Nullable Instant time) {
        return time == null ? this : and("parked_at >= ?", time.atOffset(ZoneOffset.UTC));
    }

    public Selection until(@Nullable Instant time) {
        return time == null ? this : and("parked_at < ?", time.atOffset(ZoneOffset.UTC));
    }

    public Selection rows(Collection<Long> ids) {
        return and("id = any(?)", (Object) longs(ids));
    }

    public Selection except(Collection<Long> ids) {
        return and("id not in (select unnest(?::bigint[]))", (Object) longs(ids));
    }

    public Selection keys(Collection<KeyTag> keys) {
        return and("key_tag = any(?)", bytes(keys, KeyTag::bytes));
    }

    public Selection and(String more, Object... values) {
        List<Object> all = new ArrayList<>(parameters);
        all.addAll(List.of(values));
        return new Selection(condition + " and (" + more + ")", List.copyOf(all));
    }
}
