package dev.once.internal.json;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.util.Collection;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.exc.InvalidDefinitionException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.ValueInstantiationException;
import tools.jackson.databind.json.JsonMapper;

/** Turns an event's data into its handler's class, or says which field is wrong. Safe for several threads. */
public final class DataBinder {
    private final ObjectReader reader;

    /** The mapper comes from {@link #strict}. */
    public DataBinder(JsonMapper mapper, Class<?> type) {
        // The scanner has refused a field that stands twice.
        this.reader = mapper.readerFor(type).without(StreamReadFeature.STRICT_DUPLICATE_DETECTION);
    }

    /** Keeps an application's naming rules and modules, and overrules whatever would change a number. */
    public static JsonMapper strict(JsonMapper application, Collection<Class<?>> types) {
        JsonMapper.Builder builder = application
                .rebuild()
                .addModule(WholeNumbers.module())
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .enable(
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                        DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
        // Otherwise Jackson copies a record's unknown fields, the envelope's among them, before it drops them.
        types.forEach(type -> builder.withConfigOverride(
                type,
                override -> override.setIgnorals(JsonIgnoreProperties.Value.merge(
                        override.getIgnorals(), JsonIgnoreProperties.Value.forIgnoreUnknown(true)))));
        return builder.build();
    }

    public Class<?> type() {
        return reader.getValueType().getRawClass();
    }

    public Object bind(JsonValue data) throws MalformedException {
        try {
            Object value = data.read(reader);
            if (value == null) {
                throw new MalformedException("the data is null");
            }
            return value;
        } catch (JacksonException e) {
            throw new MalformedException(explain(e));
        } catch (RuntimeException e) {
            throw new MalformedException("the data cannot be read as " + type().getSimpleName() + ": " + e);
        }
    }

    /** Where the failure is, such as {@code lines[0].quantity}. Empty for the value as a whole. */
    public static String pathOf(JacksonException e) {
        StringBuilder path = new StringBuilder();
        for (JacksonException.Reference step : e.getPath()) {
            if (step.getPropertyName() == null) {
                path.append('[').append(step.getIndex()).append(']');
            } else {
                path.append(path.isEmpty() ? "" : ".").append(step.getPropertyName());
            }
        }
        return path.toString();
    }

    private String explain(JacksonException e) {
        if (e instanceof InvalidDefinitionException) {
            return "the handler's class cannot be read from JSON: " + e.getOriginalMessage();
        }
        String path = pathOf(e);
        if (path.isEmpty() && e instanceof MismatchedInputException) {
            return "the data is not a " + type().getSimpleName() + ": " + e.getOriginalMessage();
        }
        Throwable refusal = e instanceof ValueInstantiationException ? e.getCause() : null;
        String why = refusal == null || refusal.getMessage() == null ? e.getOriginalMessage() : refusal.getMessage();
        return path.isEmpty() ? why : path + ": " + why;
    }
}
