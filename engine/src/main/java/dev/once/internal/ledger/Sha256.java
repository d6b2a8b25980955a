package dev.once.internal.ledger;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Every Java platform has this algorithm. */
public final class Sha256 {
    private static final ThreadLocal<MessageDigest> OF_THREAD = ThreadLocal.withInitial(Sha256::start);

    private Sha256() {}

    public static MessageDigest start() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    public static byte[] of(byte[] bytes) {
        return OF_THREAD.get().digest(bytes);
    }
}
