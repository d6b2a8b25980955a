package dev.once.internal.json;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;

/**
 * Checks and fingerprints a JSON text in one pass. It builds no tree, which for a large text of small values would take
 * thirty times the text's size. Safe for several threads.
 */
public final class JsonScanner {
    public static final int MAX_NESTING = 200;

    private static final char BYTE_ORDER_MARK = '\uFEFF';
    private static final JsonFactory STRICT = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .build();
    private static final JsonFactory LENIENT = STRICT.rebuild()
            .disable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(10 * MAX_NESTING)
                    .build())
            .build();

    // It speaks of Jackson's own settings, which mean nothing to an operator.
    private static final Pattern JACKSONS_ASIDE =
            Pattern.compile("(?s) \\((start marker|for \\w+ starting) at \\[Source.*|, from `[^`]*`");

    private final Set<String> wanted;
    private final boolean salvaging;

    /** Keeps the members under these names, at any depth, for {@link JsonValue#member}. */
    public JsonScanner(Set<String> wanted) {
        this(wanted, false);
    }

    private JsonScanner(Set<String> wanted, boolean salvaging) {
        this.wanted = new HashSet<>(wanted);
        this.salvaging = salvaging;
    }

    /** A scanner that gives what members it can find in a broken text. Its fingerprints mean nothing. */
    public JsonScanner salvaging() {
        return new JsonScanner(wanted, true);
    }

    public JsonValue scan(byte[] utf8) throws MalformedException {
        if (salvaging) {
            return scan(new String(utf8, StandardCharsets.UTF_8));
        }
        try {
            CharBuffer text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(utf8));
            JsonValue value = scan(text.array(), 0, text.limit());
            return text.get(0) == BYTE_ORDER_MARK ? value : value.writtenAs(utf8);
        } catch (CharacterCodingException e) {
            throw new MalformedException("the value is not UTF-8 text");
        }
    }

    public JsonValue scan(String text) throws MalformedException {
        return scan(text.toCharArray(), 0, text.length());
    }

    JsonValue scan(char[] text, int from, int end) throws MalformedException {
        int start = from < end && text[from] == BYTE_ORDER_MARK ? from + 1 : from;
        List<JsonValue.Member> members = new ArrayList<>(4);
        try (JsonParser parser =
                (salvaging ? LENIENT : STRICT).createParser(ObjectReadContext.empty(), text, start, end - start)) {
            JsonToken token = parser.nextToken();
            if (token == null) {
                throw new MalformedException("the value is empty");
            }
            JsonValue value =
                    token.isStructStart() ? container(parser, text, start, end, members) : member(parser, text, start);
            if (parser.nextToken() != null) {
                throw new MalformedException("there is more text after the JSON value");
            }
            return value;
        } catch (JacksonException | MalformedException | NumberFormatException | ArithmeticException e) {
            if (salvaging) {
                return JsonValue.container(this, JsonToken.START_OBJECT, text, start, end, 0, members.size(), members);
            }
            throw e instanceof MalformedException malformed ? malformed : new MalformedException(explain(e));
        }
    }

    private JsonValue container(JsonParser parser, char[] text, int start, int end, List<JsonValue.Member> members)
            throws MalformedException {
        JsonToken kind = parser.currentToken();
        long sum = 0;
        int size = 0;
        for (; !parser.nextToken().isStructEnd(); size++) {
            String field = stepToValue(parser);
            String name = field == null ? Integer.toString(size) : field;
            if (wanted.contains(name) && !(salvaging && members.size() > wanted.size())) {
                JsonValue value = member(parser, text, start);
                members.add(new JsonValue.Member(name, value));
                sum += field == null ? Fingerprints.element(size, value.fingerprint()) : 0;
            } else {
                long hash = hash(parser, 2);
                sum += field == null ? Fingerprints.element(size, hash) : Fingerprints.named(field, hash);
            }
        }
        return JsonValue.container(this, kind, text, start, end, sum, size, members);
    }

    private JsonValue member(JsonParser parser, char[] text, int base) throws MalformedException {
        JsonToken token = parser.currentToken();
        if (!token.isStructStart()) {
            return JsonValue.scalar(
                    this, token, parser.getString(), token == JsonToken.VALUE_STRING ? 0 : hash(parser, 2));
        }
        int start = base + (int) parser.currentLocation().getCharOffset() - 1;
        long hash = hash(parser, 2);
        int end = base + (int) parser.currentLocation().getCharOffset();
        return JsonValue.unopened(this, token, text, start, end, hash);
    }

    private long hash(JsonParser parser, int depth) throws MalformedException {
        JsonToken token = parser.currentToken();
        return switch (token) {
            case START_OBJECT, START_ARRAY -> {
                if (depth > MAX_NESTING && !salvaging) {
                    throw new MalformedException("the JSON has more than " + MAX_NESTING + " levels of nesting");
                }
                long sum = 0;
                for (int index = 0; !parser.nextToken().isStructEnd(); index++) {
                    String field = stepToValue(parser);
                    long hash = hash(parser, depth + 1);
                    sum += field == null ? Fingerprints.element(index, hash) : Fingerprints.named(field, hash);
                }
                yield Fingerprints.container(token == JsonToken.START_OBJECT, sum);
            }
            case VALUE_STRING -> Fingerprints.string(parser.getString());
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? Fingerprints.number(parser.getDecimalValue())
                        : Fingerprints.whole(parser.getLongValue());
            case VALUE_NUMBER_FLOAT -> Fingerprints.number(parser.getDecimalValue());
            case VALUE_TRUE -> Fingerprints.TRUE;
            case VALUE_FALSE -> Fingerprints.FALSE;
            default -> Fingerprints.NULL;
        };
    }

    /** Returns the field's name, or null in an array. */
    private static @Nullable String stepToValue(JsonParser parser) {
        if (!parser.hasToken(JsonToken.PROPERTY_NAME)) {
            return null;
        }
        String name = parser.currentName();
        parser.nextToken();
        return name;
    }

    private static String explain(Exception e) {
        return e instanceof JacksonException jackson && !(e.getCause() instanceof NumberFormatException)
                ? "the value is not valid JSON: "
                        + JACKSONS_ASIDE.matcher(jackson.getOriginalMessage()).replaceFirst("")
                : "a number's exponent is out of range";
    }
}
