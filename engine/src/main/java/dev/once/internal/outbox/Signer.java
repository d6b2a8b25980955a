package dev.once.internal.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs requests as Standard Webhooks specifies, once with each secret. */
final class Signer {
    private static final String PREFIX = "whsec_";
    private static final String ALGORITHM = "HmacSHA256";

    private final List<SecretKeySpec> keys;

    Signer(List<String> secrets) {
        keys = secrets.stream()
                .map(secret -> new SecretKeySpec(key(secret), ALGORITHM))
                .toList();
    }

    static byte[] key(String secret) {
        return Base64.getDecoder().decode(secret.startsWith(PREFIX) ? secret.substring(PREFIX.length()) : secret);
    }

    /** The value of {@code webhook-signature}. */
    String sign(String id, String timestamp, byte[] body) {
        StringJoiner signatures = new StringJoiner(" ");
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            for (SecretKeySpec key : keys) {
                mac.init(key);
                mac.update((id + "." + timestamp + ".").getBytes(UTF_8));
                signatures.add("v1," + Base64.getEncoder().encodeToString(mac.doFinal(body)));
            }
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
        }
        return signatures.toString();
    }
}
