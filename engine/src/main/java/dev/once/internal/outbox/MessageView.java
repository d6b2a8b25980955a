package dev.once.internal.outbox;

import dev.once.Destination;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** A message as the application's hooks see it. */
record MessageView(StoredMessage stored, JsonMapper json) implements Destination.Message {

    @Override
    public UUID id() {
        return stored.id();
    }

    @Override
    public String type() {
        return stored.type();
    }

    @Override
    public @Nullable String key() {
        byte[] key = stored.key();
        return key == null ? null : new String(key, StandardCharsets.UTF_8);
    }

    @Override
    public Instant time() {
        return stored.time();
    }

    @Override
    public <T> T data(Class<T> type) {
        return json.readValue(stored.data(), type);
    }

    @Override
    public String toString() {
        return type() + " " + id();
    }
}
