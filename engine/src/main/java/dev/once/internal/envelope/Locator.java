package dev.once.internal.envelope;

import dev.once.internal.json.JsonValue;
import dev.once.internal.json.MalformedException;
import dev.once.internal.json.WholeNumbers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;
import tools.jackson.core.JsonPointer;

/** Where a part of an envelope stands: {@code header:NAME}, or a JSON pointer into the value. */
public final class Locator {
    private static final String HEADER = "header:";

    private final String written;
    private final PackedHeaders.@Nullable Name header;
    private final List<String> path = new ArrayList<>();

    private Locator(String written) {
        this.written = written;
        if (written.startsWith(HEADER)) {
            header = new PackedHeaders.Name(written.substring(HEADER.length()));
            return;
        }
        header = null;
        for (JsonPointer step = JsonPointer.compile(written); !step.matches(); step = step.tail()) {
            path.add(step.getMatchingProperty());
        }
    }

    /** Spring finds this method by its name when it binds a setting. */
    public static Locator of(String written) {
        Assert.isTrue(
                written.startsWith("/") || (written.startsWith(HEADER) && written.length() > HEADER.length()),
                () -> "'" + written + "' is neither header:NAME nor a JSON pointer such as /meta/id");
        return new Locator(written);
    }

    /** The field names from the value's root; none for a header. */
    List<String> path() {
        return path;
    }

    PackedHeaders.@Nullable Name header() {
        return header;
    }

    @Nullable
    JsonValue value(JsonValue root) throws MalformedException {
        JsonValue value = root;
        for (int i = 0; i < path.size() && value != null; i++) {
            value = value.member(path.get(i));
        }
        return value;
    }

    /** The text here, or null if there is nothing. A whole number is its digits. */
    @Nullable
    String text(PackedHeaders headers, JsonValue root) throws MalformedException {
        if (header != null) {
            return headers.text(header);
        }
        JsonValue value = value(root);
        if (value == null || value.isString()) {
            return value == null ? null : value.scalar();
        }
        BigInteger number = value.isNumber() ? WholeNumbers.exact(value.scalar()) : null;
        if (number == null) {
            throw new MalformedException(this + " must be text or a whole number");
        }
        return number.toString();
    }

    @Override
    public String toString() {
        return header == null ? written.substring(1) : "the header " + header;
    }
}
