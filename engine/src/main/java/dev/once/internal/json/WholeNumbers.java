package dev.once.internal.json;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.module.SimpleModule;

/** A whole number may come as {@code 10}, {@code 10.0} or {@code "10"}. None is rounded, wrapped or made up. */
public final class WholeNumbers {
    private static final int MAX_DIGITS = 1000;

    private WholeNumbers() {}

    /** Makes a mapper read {@code long}, {@code int}, {@code short}, their boxes and BigInteger by this rule. */
    public static JacksonModule module() {
        SimpleModule module = new SimpleModule("once-whole-numbers");
        add(module, Long.class, long.class, Long.SIZE, value -> value);
        add(module, Integer.class, int.class, Integer.SIZE, value -> (int) value);
        add(module, Short.class, short.class, Short.SIZE, value -> (short) value);
        add(module, Byte.class, byte.class, Byte.SIZE, value -> (byte) value);
        return module.addDeserializer(
                BigInteger.class, new Reader<>(false, Integer.MAX_VALUE, BigInteger::valueOf, value -> value));
    }

    /** The value of a JSON number, or null if it has a fraction or over a thousand digits. */
    public static @Nullable BigInteger exact(String number) {
        BigDecimal value = new BigDecimal(number).stripTrailingZeros();
        return value.scale() <= 0 && (long) value.precision() - value.scale() <= MAX_DIGITS
                ? value.toBigIntegerExact()
                : null;
    }

    /** Whether text is a whole number as JSON would write it. */
    public static boolean isPlain(String text) {
        int first = text.startsWith("-") ? 1 : 0;
        int digits = text.length() - first;
        if (digits == 0 || digits > MAX_DIGITS || (text.charAt(first) == '0' && text.length() > 1)) {
            return false;
        }
        for (int i = first; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return true;
    }

    private static <T> void add(
            SimpleModule module, Class<T> box, Class<T> primitive, int bits, LongFunction<T> narrow) {
        Function<BigInteger, T> fromBig = value -> narrow.apply(value.longValueExact());
        module.addDeserializer(box, new Reader<>(false, bits, narrow, fromBig));
        module.addDeserializer(primitive, new Reader<>(true, bits, narrow, fromBig));
    }

    private static final class Reader<T> extends ValueDeserializer<T> {
        private final boolean required;
        private final int bits;
        private final LongFunction<T> fromLong;
        private final Function<BigInteger, T> fromBig;

        Reader(boolean required, int bits, LongFunction<T> fromLong, Function<BigInteger, T> fromBig) {
            this.required = required;
            this.bits = bits;
            this.fromLong = fromLong;
            this.fromBig = fromBig;
        }

        @Override
        public T deserialize(JsonParser parser, DeserializationContext context) {
            JsonToken token = parser.currentToken();
            if (token == JsonToken.VALUE_NUMBER_INT && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
                long value = parser.getLongValue();
                if (Long.SIZE - Long.numberOfLeadingZeros(value < 0 ? ~value : value) < bits) {
                    return fromLong.apply(value);
                }
            }
            String text = parser.getString();
            BigInteger value =
                    token.isNumeric() || (token == JsonToken.VALUE_STRING && isPlain(text)) ? exact(text) : null;
            if (value == null) {
                return context.reportInputMismatch(this, "must be a whole number");
            }
            return value.bitLength() < bits
                    ? fromBig.apply(value)
                    : context.reportInputMismatch(this, "does not fit in %d bits", bits);
        }

        @Override
        public @Nullable Object getNullValue(DeserializationContext context) {
            return required ? context.reportInputMismatch(this, "is missing or null") : null;
        }
    }
}
