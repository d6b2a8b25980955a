package dev.once.shop.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** The bearer keys of {@code shop.api-keys.CLIENT}. */
final class ApiKeys {
    private final Map<String, byte[]> keysByClient = new TreeMap<>();

    ApiKeys(Map<String, String> configured) {
        Map<String, String> clientsByKey = new HashMap<>();
        configured.forEach((client, key) -> {
            if (!key.matches("[!-~]+")) {
                throw new IllegalArgumentException(
                        "shop.api-keys.%s is empty, or has a space or a character outside ASCII. Give it a long random key."
                                .formatted(client));
            }
            String other = clientsByKey.put(key, client);
            if (other != null) {
                throw new IllegalArgumentException(
                        "shop.api-keys.%s and shop.api-keys.%s are the same key. Give each client its own."
                                .formatted(other, client));
            }
            keysByClient.put(client, key.getBytes(UTF_8));
        });
    }

    static ApiKeys from(Environment environment) {
        Map<String, String> configured = new TreeMap<>();
        // Boot reads SHOP_APIKEYS_WEB as the first name, and SHOP_API_KEYS_WEB as the second.
        for (String name : new String[] {"shop.api-keys", "shop.api.keys"}) {
            Binder.get(environment)
                    .bind(name, Bindable.mapOf(String.class, String.class))
                    .ifBound(keys -> keys.forEach(configured::putIfAbsent));
        }
        return new ApiKeys(configured);
    }

    boolean isEmpty() {
        return keysByClient.isEmpty();
    }

    /** The client that has this key. The time taken depends on the length of what was presented, and on no key. */
    @Nullable
    String clientOf(String presented) {
        byte[] bytes = presented.getBytes(UTF_8);
        String found = null;
        for (var entry : keysByClient.entrySet()) {
            if (MessageDigest.isEqual(bytes, entry.getValue())) {
                found = entry.getKey();
            }
        }
        return found;
    }
}
