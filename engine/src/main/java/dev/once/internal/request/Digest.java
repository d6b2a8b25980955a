package dev.once.internal.request;

import dev.once.internal.ledger.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.UUID;

/**
 * The first half of a SHA-256 over a sequence of values, each with its length. It is cryptographic because a collision
 * would show one caller the answer of another. Digests are stored, so none of this may change.
 */
final class Digest {
    private final MessageDigest sha = Sha256.start();

    Digest add(long value) {
        sha.update(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
        return this;
    }

    // As UTF-16, since an encoder would turn each half of a surrogate pair into the same "?".
    Digest add(String text) {
        ByteBuffer bytes = ByteBuffer.allocate(text.length() * Character.BYTES);
        bytes.asCharBuffer().put(text);
        return add(bytes.array());
    }

    Digest add(byte[] bytes) {
        add(bytes.length);
        sha.update(bytes);
        return this;
    }

    void add(long length, InputStream bytes) throws IOException {
        add(length);
        try (InputStream digested = new DigestInputStream(bytes, sha)) {
            digested.transferTo(OutputStream.nullOutputStream());
        }
    }

    UUID finish() {
        ByteBuffer hash = ByteBuffer.wrap(sha.digest());
        return new UUID(hash.getLong(), hash.getLong());
    }
}
