package dev.once.stack.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The receiver's side of Standard Webhooks. It shares no code with the sender, so that it can disagree with it. */
final class Verifier {
    private static final long TOLERANCE_SECONDS = 300;

    private final SecretKeySpec key;

    Verifier(String secret) {
        key = new SecretKeySpec(Base64.getDecoder().decode(secret.replaceFirst("^whsec_", "")), "HmacSHA256");
    }

    boolean accepts(Headers headers, byte[] body) {
        String id = headers.getFirst("webhook-id");
        String timestamp = headers.getFirst("webhook-timestamp");
        String offered = headers.getFirst("webhook-signature");
        if (id == null || timestamp == null || offered == null) {
            return false;
        }
        try {
            Mac mac = Mac.getInstance(key.getAlgorithm());
            mac.init(key);
            mac.update(String.join(".", id, timestamp, "").getBytes(UTF_8));
            byte[] expected = ("v1," + Base64.getEncoder().encodeToString(mac.doFinal(body))).getBytes(UTF_8);
            return Math.abs(Instant.now().getEpochSecond() - Long.parseLong(timestamp)) <= TOLERANCE_SECONDS
                    && Arrays.stream(offered.split(" ", -1))
                            .anyMatch(signature -> MessageDigest.isEqual(expected, signature.getBytes(UTF_8)));
        } catch (GeneralSecurityException | NumberFormatException e) {
            return false;
        }
    }
}
