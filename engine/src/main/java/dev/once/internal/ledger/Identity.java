package dev.once.internal.ledger;

import dev.once.internal.database.Text;
import dev.once.internal.json.MalformedException;
import java.util.UUID;

/** What makes an event the same event to one consumer, and its key in the ledger. */
public record Identity(String source, String id, UUID key) {
    private static final int MAX_LENGTH = 1024;

    public static Identity of(String consumer, String source, String id) throws MalformedException {
        if (id.isBlank()) {
            throw new MalformedException("the id is empty");
        }
        return new Identity(checked("source", source), checked("id", id), LedgerKey.of(consumer, source, id));
    }

    /** Refuses a name that the ledger could not keep exactly, since two such names might merge. */
    public static String checked(String what, String name) throws MalformedException {
        if (name.length() > MAX_LENGTH && name.codePointCount(0, name.length()) > MAX_LENGTH) {
            throw new MalformedException("the " + what + " has more than 1,024 characters");
        }
        if (!Text.isStorable(name)) {
            throw new MalformedException("the " + what + " holds a NUL or half a surrogate pair");
        }
        return name;
    }
}
