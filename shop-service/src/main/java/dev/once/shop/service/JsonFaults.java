package dev.once.shop.service;

import dev.once.internal.json.DataBinder;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.ValueInstantiationException;

/** Says what is wrong with a JSON body in the words of the API, where Jackson would name Java types. */
final class JsonFaults {

    private JsonFaults() {}

    static String describe(JacksonException fault) {
        String path = DataBinder.pathOf(fault);
        String place = path.isEmpty() ? "The body" : path;
        if (fault instanceof ValueInstantiationException && fault.getCause() != null) {
            return (path.isEmpty() ? "" : path + ": ") + fault.getCause().getMessage();
        } else if (fault instanceof MismatchedInputException mismatch) {
            // WholeNumbers names no type, and has words of its own.
            Class<?> type = mismatch.getTargetType();
            return "%s %s.".formatted(place, type == null ? fault.getOriginalMessage() : "must be " + kind(type));
        }
        return "The body is not valid JSON: " + fault.getOriginalMessage();
    }

    static String kind(@Nullable Class<?> type) {
        Class<?> boxed = ClassUtils.resolvePrimitiveIfNecessary(type == null ? Object.class : type);
        if (boxed == Long.class || boxed == Integer.class) {
            return "a whole number that fits in %d bits".formatted(boxed == Long.class ? 64 : 32);
        } else if (boxed == String.class) {
            return "text";
        } else if (Collection.class.isAssignableFrom(boxed)) {
            return "an array";
        }
        return boxed.isRecord() ? "one JSON object" : "a valid value";
    }
}
